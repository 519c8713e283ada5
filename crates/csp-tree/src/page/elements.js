// Making and finding elements. Strings only ever become text nodes and attribute values.
/* exported byId, part, html, svg, breakable, grouped */
"use strict";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no #${id}`);
}

/** @param {string} id */
function part(id) {
  return byId(id, HTMLElement);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A text, with places at which its very long words may break: after a comma or a bracket if
 * possible, and never inside a number.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function breakable(text) {
  return text.split(/(\S{25,})/u).flatMap((piece, position) => {
    if (position % 2 === 0) return [piece];
    const chunks = piece.match(/.{1,23}[,([/]|.{1,24}(?:(?<=\d)\d{1,20})?\p{M}*/gu) ?? [];
    return chunks.flatMap((chunk, at) => (at ? [html("wbr"), chunk] : [chunk]));
  });
}

/** A count with commas. */
const grouped = new Intl.NumberFormat("en").format;
