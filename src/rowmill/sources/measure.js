// Writes on each element "hidden", or its box and font, in the attribute that page/nodes.py reads.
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
  // Everything is measured before anything is written, so that the page is laid out only once.
  const elements = [...document.querySelectorAll("*")];
  const figures = elements.map(measure);
  elements.forEach((element, index) => element.setAttribute(attribute, figures[index]));
}
