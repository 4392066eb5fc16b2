// Writes on each element "hidden", or its box and font, in the attribute that page/nodes.py reads, and gives the HTML.
(attribute) => {
  const measure = (element) => {
    const style = getComputedStyle(element);
    const whole = element === document.documentElement || element === document.body;
    if (!whole && (style.display === "none" || style.visibility !== "visible")) return "hidden";
    const box = element.getBoundingClientRect();
    const place = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);
    const italic = Number(style.fontStyle !== "normal");
    return [...place, parseFloat(style.fontSize), style.fontWeight, italic, style.fontFamily].join(" ");
  };
  const roots = [document];
  const elements = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      elements.push(element);
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }
  // Everything is measured before anything is written, so that the page is laid out only once.
  const figures = elements.map(measure);
  elements.forEach((element, index) => element.setAttribute(attribute, figures[index]));
  // What a script has ticked, typed or chosen is in properties, which the HTML leaves out.
  for (const element of elements) {
    if (element instanceof HTMLOptionElement) element.toggleAttribute("selected", element.selected);
    if (!(element instanceof HTMLInputElement) || element.type === "password") continue;
    element.toggleAttribute("checked", element.checked);
    if (!["checkbox", "radio"].includes(element.type) && element.value !== element.defaultValue) {
      element.defaultValue = element.value;
    }
  }

  const html = document.documentElement;
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  // Shadow trees come out as <template shadowrootmode>, which page/shadows.py reads.
  const inside = html.getHTML?.({ shadowRoots: roots.slice(1) }) ?? html.innerHTML;
  return `${doctype}${html.cloneNode(false).outerHTML.slice(0, -"</html>".length)}${inside}</html>`;
}
