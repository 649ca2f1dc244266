// Where the site is, and the files that it serves.
export const siteRoot = new URL("../../", import.meta.url);

export function siteUrl(path) {
  return new URL(`./${path}`, siteRoot).href;
}

export function setting(name) {
  return document.querySelector(`meta[name="worklore-${name}"]`)?.content;
}

export async function fetchOk(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  return response;
}

/** Runs a library that is not a module, so that it defines its global. */
export function loadLibrary(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(`vendor/${name}.js`, import.meta.url);
    script.onload = () => resolve(window[name]);
    script.onerror = () => reject(new Error(`${script.src} did not load`));
    document.body.append(script);
  });
}
