// What a reader can do to see more of a list: the page's lines of text, and its "load more" or "next" button.
(() => {
  const MORE = new RegExp(
    "^(?:(?:load|show|see|view|display)(?: \\d+)? (?:more|older|next)|more (?:results|items|products|posts)|more$" +
      "|(?:mehr|weitere)(?: \\S+)? (?:laden|anzeigen)|(?:voir|afficher|charger) (?:plus|davantage)|plus de résultats" +
      "|(?:ver|cargar|mostrar|carregar) m(?:ás|ais)|(?:carica|mostra) (?:altr|di più)|meer (?:laden|tonen)" +
      "|(?:laad|toon) meer|visa (?:fler|mer)|(?:pokaż|załaduj) więcej|(?:показать|загрузить) (?:ещё|еще|больше)" +
      "|もっと見る|さらに表示|加载更多|查看更多|載入更多|더 ?보기)",
    "iu",
  );
  const NEXT = /^(?:next|weiter|suivant|siguiente|próxim[ao]|avanti|volgende|nästa|następna|далее|次へ|下一页|다음)(?: page)?$/iu;
  const LONGEST_LABEL = 60;
  const everything = () => {
    const elements = [...document.querySelectorAll("*")];
    for (const element of elements) elements.push(...(element.shadowRoot?.querySelectorAll("*") ?? []));
    return elements;
  };
  const label = (element) =>
    (element.innerText || element.value || "").replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, "").replace(/\s+/g, " ") ||
    (element.getAttribute("aria-label") ?? "");
  // A link to another page is followed as one, where robots.txt has its say; a form that posts is never sent.
  const staysHere = (element) =>
    element.matches("a[href]")
      ? /^(#|javascript:|$)/i.test(element.getAttribute("href").trim())
      : !(element.form && element.type === "submit" && element.form.method === "post");
  return {
    lines: () =>
      [document.body, ...everything().flatMap((element) => [...(element.shadowRoot?.children ?? [])])]
        .flatMap((element) => (element?.checkVisibility() ? (element.innerText ?? "").split("\n") : []))
        .filter((line) => /\p{L}/u.test(line) && !MORE.test(line.trim())),
    press: () => {
      const buttons = everything().filter(
        (element) =>
          element.matches("a, button, input[type=button], [role=button], [onclick]") &&
          !element.matches(":disabled, [aria-disabled=true], .disabled, .disabled > *, nav [aria-haspopup]") &&
          element.checkVisibility() &&
          staysHere(element) &&
          label(element).length <= LONGEST_LABEL,
      );
      // A label that every record has opens that record, not the list.
      const isRare = (button) => buttons.filter((other) => label(other) === label(button)).length <= 2;
      const last = (words) => buttons.findLast((button) => words.test(label(button)) && isRare(button));
      const button = last(MORE) ?? last(NEXT);
      button?.click();
      return Boolean(button);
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
