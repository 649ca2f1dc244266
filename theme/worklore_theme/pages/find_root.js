// In the 404 page of a site without `site_url`, whose links assume the top of the host. That page
// is served at any address, so this looks upward for the site, and points the links there.
(async () => {
  const MOST_FOLDERS = 12;

  async function isRoot(path) {
    const styles = await fetch(`${path}assets/worklore/worklore.css`, { method: "HEAD" });
    return styles.ok && styles.headers.get("content-type")?.includes("css");
  }

  function moveTo(root) {
    const moved = (node, name) => root + node.getAttribute(name).slice(1);
    for (const link of document.querySelectorAll('[href^="/"]:not([href^="//"])')) {
      link.setAttribute("href", moved(link, "href"));
    }
    const config = document.getElementById("__config");
    config.textContent = JSON.stringify({ ...JSON.parse(config.textContent), base: root });
    // A script that failed to load does not try again.
    for (const failed of document.querySelectorAll('script[src^="/"]:not([src^="//"])')) {
      const script = document.createElement("script");
      failed.replaceWith(Object.assign(script, { type: failed.type, src: moved(failed, "src") }));
    }
  }

  const folders = location.pathname.split("/").filter(Boolean).slice(0, MOST_FOLDERS);
  for (; folders.length; folders.pop()) {
    const path = `/${folders.join("/")}/`;
    if (await isRoot(path)) return moveTo(path);
  }
})();
