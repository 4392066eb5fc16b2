// What a reader can do to see more of a list: the page's lines of text, and its "load more" button or pager.
(() => {
  const MORE = new RegExp(
    "^(?:(?:load|show|see|view|display)(?: \\d+)? (?:more|older|next)|more (?:results|items|products|posts)|more$" +
      "|(?:mehr|weitere)(?: \\S+)? (?:laden|anzeigen)|(?:voir|afficher|charger) (?:plus|davantage)|plus de résultats" +
      "|(?:ver|cargar|mostrar|carregar) m(?:ás|ais)|(?:carica|mostra) (?:altr|di più)|meer (?:laden|tonen)" +
      "|(?:laad|toon) meer|visa (?:fler|mer)|(?:pokaż|załaduj) więcej|(?:показать|загрузить) (?:ещё|еще|больше)" +
      "|もっと見る|さらに表示|加载更多|查看更多|載入更多|더 ?보기)",
    "iu",
  );
  const NEXT = /^(?:next|weiter|suivant|siguiente|próxim[ao]|avanti|volgende|nästa|następna|далее|次へ|下一页|다음)(?: page| \d+(?: \p{L}+)?)?$/iu;
  const ARROW = /^[›>→❯▶»]$/u;
  const PAGING = /pag(?:er|in)|(?:^|[^a-z])(?:page|pg|p|seite|offset|start|skip|cursor)(?:$|[^a-z]|n[or]|num|index)/i;
  const PAGER = /pag(?:er|in)|\bpages\b|\bpage\W+\d/i;
  const NO_PAGER = /carousel|slick|swiper|slider|lightbox|calendar|datepicker|rating|stars|vote|poll|quantity|qty|size/i;
  const LEVELS = 3; // Of elements around a button, which say what it is for.
  const LONGEST_LABEL = 60;
  const everything = () => {
    const elements = [...document.querySelectorAll("*")];
    for (const element of elements) elements.push(...(element.shadowRoot?.querySelectorAll("*") ?? []));
    return elements;
  };
  const label = (element) =>
    (element.innerText || element.value || "").replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, "").replace(/\s+/g, " ") ||
    (element.getAttribute("aria-label") ?? "");
  const face = (element) => (element.innerText || element.value || "").trim();
  const names = (element) => ["class", "id", "name", "aria-label"].map((name) => element.getAttribute(name)).join(" ");
  const around = (element, levels = LEVELS) =>
    element && levels >= 0 && element !== document.body ? [element, ...around(element.parentElement, levels - 1)] : [];
  const isInPager = (element) =>
    around(element).some(
      (one) =>
        PAGER.test(names(one)) ||
        (one.innerText?.length <= 2 * LONGEST_LABEL &&
          (PAGER.test(one.innerText) || /\d(?:\W{0,3}| of )\d/.test(one.innerText))),
    );
  // Such a form asks nothing of the reader, goes to its own page or to a list's, and names a page or stands in a pager.
  const onlyPages = (control) => {
    const fields = [...control.form.querySelectorAll("input, select, textarea, button")];
    const action = control.getAttribute("formaction") ?? control.form.getAttribute("action");
    const target = new URL(action || location.href, document.baseURI);
    const isWholePage = fields.some((field) => field.name === "__VIEWSTATE");
    const asks = (field) =>
      field !== control && !field.matches("button, [type=hidden], [type=submit], [type=button], [type=image]");
    const namesPage = PAGING.test(target.search) || fields.some((field) => PAGING.test(field.name));
    return (
      target.origin === location.origin &&
      (target.pathname === location.pathname || (namesPage && /list|search|result|pag/i.test(target.pathname))) &&
      (isWholePage ? isInPager(control) : !fields.some(asks) && (namesPage || isInPager(control)))
    );
  };
  const posts = (element) =>
    (element.getAttribute("formmethod") ?? element.form?.getAttribute("method"))?.toLowerCase() === "post";
  // A link to another page is followed as one, where robots.txt has its say.
  const mayPress = (element) =>
    element.matches("a[href]")
      ? /^(#|javascript:|$)/i.test(element.getAttribute("href").trim())
      : !(element.form && /submit|image|select/.test(element.type) && posts(element)) || onlyPages(element);
  const controls = (selector) =>
    everything().filter(
      (element) =>
        element.matches(selector) &&
        !element.matches(":disabled, [aria-disabled=true], .disabled, .disabled > *, nav [aria-haspopup]") &&
        element.checkVisibility() &&
        mayPress(element),
    );
  const buttons = () => {
    const all = controls("a, button, input[type=button], input[type=submit], [role=button], [onclick], [data-page]");
    const counts = new Map();
    for (const one of all) counts.set(label(one) || face(one), (counts.get(label(one) || face(one)) ?? 0) + 1);
    // A label that every record has opens that record, not the list.
    return all.filter((one) => label(one).length <= LONGEST_LABEL && counts.get(label(one) || face(one)) <= 2);
  };
  const mayPage = (element) => !around(element, 2).some((one) => NO_PAGER.test(names(one)) && !PAGER.test(names(one)));
  const chooseNext = () => {
    const select = controls("select").findLast(
      (one) =>
        one.selectedIndex + 1 < one.length &&
        /\d/.test(one.options[one.selectedIndex + 1].text) &&
        !/size|per|limit/i.test(names(one)) &&
        (PAGING.test(names(one)) || PAGER.test(one.options[one.length - 1].text)),
    );
    if (!select) return false;
    select.selectedIndex += 1;
    for (const kind of ["input", "change"]) select.dispatchEvent(new Event(kind, { bubbles: true }));
    return true;
  };
  return {
    lines: () =>
      [document.body, ...everything().flatMap((element) => [...(element.shadowRoot?.children ?? [])])]
        .flatMap((element) => (element?.checkVisibility() ? (element.innerText ?? "").split("\n") : []))
        .filter((line) => /\p{L}|\d\t/u.test(line) && !MORE.test(line.trim())),
    // Gives "more" if the list should grow, "page" if it should turn to the page of this number, and else "".
    press: (number) => {
      const all = buttons();
      const more = all.findLast((one) => MORE.test(label(one)));
      const pagers = all.filter(mayPage);
      const button =
        more ??
        pagers.findLast((one) => NEXT.test(label(one))) ??
        pagers.findLast((one) => face(one) === String(number) && isInPager(one)) ??
        pagers.find((one) => ARROW.test(face(one)) && isInPager(one));
      button?.click();
      return more ? "more" : button || chooseNext() ? "page" : "";
    },
    // Presses the first letter of an index that is not among those `done`, and gives it.
    spell: (done) => {
      const letters = buttons().filter((one) => /^\p{L}$/u.test(face(one)) && mayPage(one));
      const codes = letters.map((one) => face(one).codePointAt(0));
      const isIndex = codes.some((code, at) =>
        [1, 2].every((step) => codes[at + step] === code + step),
      );
      const button = isIndex ? letters.find((one) => !done.includes(face(one))) : undefined;
      const letter = button ? face(button) : "";
      button?.click();
      return letter;
    },
    scroll: () => {
      const scrolls = (element) =>
        element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
      const panes = [document.scrollingElement, ...everything().filter(scrolls)];
      // By a screen at a time, since a long list may hold only the rows in view.
      return panes.filter((pane) => {
        const before = pane.scrollTop;
        pane.scrollBy({ top: 0.9 * Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
        return pane.scrollTop > before;
      }).length;
    },
  };
})()
