// Where the site is, and the files that it serves.
import { element } from "./dom.js";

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

/** In the body, since Material's instant navigation empties the head of what it does not know. */
function load(node) {
  return new Promise((resolve, reject) => {
    node.onload = resolve;
    node.onerror = () => reject(new Error(`${node.src ?? node.href} did not load`));
    document.body.append(node);
  });
}

export function loadStyles(path) {
  return load(element("link", { rel: "stylesheet", href: new URL(path, import.meta.url) }));
}

/** Runs a library that is not a module, and returns the global that it defines. */
export async function loadLibrary(name) {
  await load(element("script", { src: new URL(`vendor/${name}.js`, import.meta.url) }));
  return window[name];
}
