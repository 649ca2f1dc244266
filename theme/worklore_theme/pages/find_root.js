// In the 404 page of a site without `site_url`, whose links assume the top of the host. That page
// is served at any address, so this looks upward for the site, and writes the page anew there.
(async () => {
  const MOST_FOLDERS = 12;
  const folders = location.pathname.split("/").filter(Boolean).slice(0, MOST_FOLDERS);
  for (; folders.length; folders.pop()) {
    const root = `/${folders.join("/")}/`;
    const styles = await fetch(`${root}assets/worklore/worklore.css`, { method: "HEAD" });
    if (!styles.ok || !styles.headers.get("content-type")?.includes("css")) continue;
    const source = await (await fetch(location.href)).text();
    const page = source
      .replace(/<script id="wl-find-root">.*?<\/script>/s, "")
      .replace(/((?:href|src)="|"(?:base|search)": "|new URL\(")\/(?!\/)/g, (_, key) => key + root);
    document.open();
    document.write(page);
    document.close();
    return;
  }
})();
