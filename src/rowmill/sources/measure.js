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

  // A copy as it is drawn: a shadow tree in place of its host's children, and a slot's nodes in place of the slot.
  const inert = document.implementation.createHTMLDocument("");
  const drawn = (node) => {
    if (node instanceof HTMLSlotElement && node.getRootNode() !== document) {
      return node.assignedNodes({ flatten: true }).flatMap(drawn);
    }
    const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
    for (const child of (node.shadowRoot ?? node).childNodes) drawn(child).forEach((part) => copy.appendChild(part));
    return [copy];
  };
  const whole = roots.length > 1 ? drawn(document.documentElement)[0] : document.documentElement;
  return (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + whole.outerHTML;
}
