// The command and the Python that repeat a result. Users' text is quoted for each.
const shell = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const python = (value) =>
  value === null ? "None" : Array.isArray(value) ? `[${value.map(python).join(", ")}]` : JSON.stringify(value);
const csvLine = (cells) => cells.map((cell) => `"${(cell ?? "").replaceAll('"', '""')}"`).join(",");

const fileOf = (page) => page.url ?? page.name;

export function command(state, names) {
  const page = state.pages[state.page];
  if (page && state.wrapper) return `rowmill extract wrapper.json -- ${shell(fileOf(page))}`;
  if (page) return `rowmill read --table ${state.candidate + 1} -- ${shell(fileOf(page))}`;
  const steered = state.count || Object.keys(state.names).length;
  const columns = names.some((name) => name.includes(",")) ? names.length : shell(names.join(","));
  const options = [...(steered ? [`--columns=${columns}`] : []), ...(state.multiline ? ["--multiline"] : [])];
  if (state.examples.flat().some((cell) => cell?.includes("|"))) {
    const rows = [names, ...state.examples].map((row) => shell(csvLine(row))).join(" ");
    return [`printf '%s\\n' ${rows} > examples.csv && rowmill split list.txt --examples examples.csv`, ...options].join(" ");
  }
  const examples = state.examples.map((row) => `--example=${shell(row.map((cell) => cell ?? "").join("|"))}`);
  return ["rowmill split list.txt", ...options, ...examples].join(" ");
}

export function program(state, names, lines) {
  const page = state.pages[state.page];
  const options = [
    `columns=${python(names)}`,
    ...(state.examples.length ? [`examples=${python(state.examples)}`] : []),
    ...(state.multiline ? ["multiline=True"] : []),
  ];
  const unsteered = !state.count && !state.examples.length;
  const body = !page
    ? `lines = ${python(lines)}\n` +
      (unsteered
        ? `table = rowmill.split(${["lines", ...options.slice(1)].join(", ")})\ntable.columns = ${python(names)}`
        : `table = rowmill.split(lines, ${options.join(", ")})`)
    : state.wrapper
      ? `table = rowmill.Wrapper.load("wrapper.json").extract(${python(fileOf(page))})`
      : `table = rowmill.read(${python(fileOf(page))})[${state.candidate}]`;
  return `import rowmill\n\n${body}\nprint(table)\n`;
}
