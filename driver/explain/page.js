// Shows two stages of one function side by side. record.h describes the data.
// Whatever came from the input is set as text; only Graphviz's pictures are parsed as markup.
"use strict";

const $ = (selector, root = document) => root.querySelector(selector);
const data = JSON.parse($("#data").textContent);

function element(tag, className, text) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

// ---- Stages ----

// The stages that are views rather than passes.
const views = {
  "source": {...data.passes.parse, group: "IR", language: "source"},
  "flow-before": {
    title: "control flow", group: "IR", llvm: "dot-cfg",
    about: "The blocks and branches as written, which is how one lane sees them. " +
           "But a wave has one program counter for all of its lanes, so it cannot take both sides of a branch.",
  },
  "flow-after": {
    title: "linearized flow", group: "Virtual registers", llvm: "structurizecfg",
    about: "Where lanes can disagree, the wave visits every block that any lane needs, with the other lanes " +
           "switched off in exec. Branches on which all lanes agree stay as they were.",
  },
  "intervals": {
    title: "live intervals", llvm: "liveintervals",
    about: "Each column is a register, and each bar a value that lives in it from its write to its last read. " +
           "Values that did not fit wait in the spill columns, and are reloaded where they are used.",
  },
  "assembly": {
    group: "Output", llvm: "AsmPrinter",
    about: "The finished code, as the assembler reads it. Each line is one instruction that the whole wave executes: " +
           "s_ once for the wave, v_ once in each active lane.",
  },
};

function readLines(numbers) {
  const lines = [];
  for (let i = 0; i < numbers.length; i += 4)
    lines.push({text: data.strings[numbers[i]], id: numbers[i + 1], source: numbers[i + 2], reason: data.strings[numbers[i + 3]]});
  return lines;
}

function languageOf(name, group) {
  if (name in views) return name;
  if (name.startsWith("dag-")) return "dag";
  return group === "IR" ? "ir" : "mir";
}

function readStages(recorded) {
  let group = recorded.some(raw => raw.name === "flow-before") ? "IR" : "Virtual registers";
  const latest = {};
  return recorded.map((raw, index) => {
    if (raw.name.startsWith("dag-")) group = "Selection DAG";
    if (raw.name === "flow-after") group = "Virtual registers";
    if (raw.name === "regalloc") group = "Physical registers";
    const language = languageOf(raw.name, group);
    const {parts, omitted} = raw.same ? latest[language] : raw;
    const stage = {
      title: raw.name, group, language, ...data.passes[raw.name], ...views[raw.name], ...raw, index, omitted,
      parts: parts.map(part => ({...part, lines: raw.same ? part.lines : readLines(part.lines)})),
    };
    stage.lines = stage.bars ? latest.mir.lines.filter(line => line.text.startsWith(" ")) : stage.parts.flatMap(part => part.lines);
    stage.before = latest[stage.language];
    stage.idle = Boolean(raw.same) || stage.before?.lines.length === stage.lines.length && !stage.omitted &&
                 stage.lines.every((line, i) => line.text === stage.before.lines[i].text);
    return latest[stage.language] = stage;
  });
}

const state = {stages: [], sides: [0, 0], chosen: null};

// The name of a group of passes stands for the last of them that changed something.
function stageNamed(name) {
  const members = state.stages.filter(stage => name && stage.partOf === name);
  return state.stages.find(stage => stage.name === name) ?? members.findLast(stage => !stage.idle) ?? members.at(-1);
}

// The stage that it is most telling to see beside this one.
function companion(stage) {
  let before = stage.before;
  while (before?.idle) before = before.before;
  const special = {"flow-after": "flow-before", "connect-blocks": "dag-select", "dag-build": "find-live-outs", "intervals": "regalloc"};
  return before ?? stageNamed(special[stage.name]) ?? state.stages[0];
}

// ---- What changed ----

// The longest run of lines that kept their order; the others moved.
function inOrder(places) {
  const ends = [], previous = new Map();
  for (const place of places) {
    let low = 0, high = ends.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] < place) low = middle + 1; else high = middle;
    }
    previous.set(place, ends[low - 1]);
    ends[low] = place;
  }
  const kept = new Set();
  for (let place = ends.at(-1); place !== undefined; place = previous.get(place)) kept.add(place);
  return kept;
}

// Maps each line that differs to {kind, other}.
function compare(left, right) {
  const marks = new Map();
  if (left.language !== right.language || left === right) return marks;
  const places = new Map(left.lines.map((line, i) => [line.id, i]));
  const ids = new Set(right.lines.map(line => line.id));
  const kept = inOrder(right.lines.map(line => places.get(line.id)).filter(place => place !== undefined));
  for (const line of left.lines)
    if (!ids.has(line.id)) marks.set(line, {kind: "removed"});
  for (const line of right.lines) {
    const old = left.lines[places.get(line.id)];
    if (!old) marks.set(line, {kind: "added"});
    else if (old.text !== line.text) marks.set(line, {kind: "changed", other: old}).set(old, {kind: "changed", other: line});
    else if (!kept.has(places.get(line.id))) marks.set(line, {kind: "moved"}).set(old, {kind: "moved"});
  }
  return marks;
}

const signs = {added: "+", removed: "\u2212", changed: "~", moved: "\u2195"};

// ---- Drawing ----

const lineOf = new WeakMap(); // from an element that can be clicked

function clickable(node, line) {
  node.classList.add("clickable");
  lineOf.set(node, line);
  return node;
}

function shownText(line) {
  if ($("#implicit").checked) return line.text;
  return line.text.replace(/,? implicit(-def)? \$(exec|scc)\b/g, "");
}

function drawLine(line, stage, mark, repeatsReason) {
  const row = clickable(element("div", `line ${mark?.kind ?? ""}`), line);
  row.dataset.margin = stage.language === "source" ? line.source : signs[mark?.kind] ?? "";
  const text = stage.language === "mir" || stage.bars ? shownText(line) : line.text;
  if (mark?.other) {
    const split = words => words.split(/([\s,]+)/), others = new Set(split(mark.other.text));
    row.append(...split(text).map(word => others.has(word) || !/\w/.test(word) ? word : element("mark", "", word)));
  } else {
    row.append(text);
  }
  // A reason is spelled out where its instruction first appears; elsewhere a click shows it.
  if (line.reason && !repeatsReason)
    row.append(element("span", "reason", mark?.kind === "added" || ["connect-blocks", "assembly"].includes(stage.name) ? line.reason : "why?"));
  return row;
}

// In chunks, which the browser lays out only when they come into view.
function drawLines(lines, stage, marks) {
  const all = element("div", `lines ${stage.language}`);
  lines.forEach((line, i) => {
    if (i % 100 === 0) all.append(element("div", lines.length > 500 ? "chunk" : ""));
    all.lastChild.append(drawLine(line, stage, marks.get(line), line.reason === lines[i - 1]?.reason));
  });
  return all;
}

function drawPicture(part, marks) {
  const picture = element("div", "picture");
  picture.innerHTML = data.pictures[part.graph];
  for (const title of picture.querySelectorAll("title")) title.remove();
  for (const node of picture.querySelectorAll(".node")) {
    const line = part.lines[/\bn(\d+)/.exec(node.getAttribute("class"))?.[1]];
    if (!line) continue;
    clickable(node, line);
    const kind = marks.get(line)?.kind;
    if (kind === "added" || kind === "removed") {
      const outline = node.querySelector("polygon, path");
      const [x, y] = (outline.getAttribute("points") ?? outline.getAttribute("d")).match(/-?[\d.]+/g);
      node.insertAdjacentHTML("beforeend", `<g class="sign ${kind}" transform="translate(${x} ${y})"><circle r="6"/><text y="3.5">${signs[kind]}</text></g>`);
    }
  }
  picture.style.setProperty("--width", `${$("svg", picture).viewBox.baseVal.width * 1.25}px`);
  return picture;
}

// A bar's home is the number of its register, or negative if it is spilled.
function drawChart(stage) {
  const bars = stage.bars.map(([virtual, bank, home, first, last, source, name]) => ({virtual, bank, home, first, last, source, name}));
  const busyUntil = [];
  for (const bar of bars.filter(bar => bar.home < 0).sort((a, b) => a.first - b.first)) {
    const free = busyUntil.findIndex(end => end < bar.first);
    bar.slot = free < 0 ? busyUntil.length : free;
    busyUntil[bar.slot] = bar.last;
  }
  const groups = [["SGPRs", "scalar", bar => bar.home >= 0 && bar.bank === 0],
                  ["VGPRs", "vector", bar => bar.home >= 0 && bar.bank === 1],
                  ["AGPRs", "vector", bar => bar.home >= 0 && bar.bank === 2],
                  ["spills", "spilled", bar => bar.home < 0]].map(([title, style, holds]) => {
    const own = bars.filter(holds);
    return {title, style, own, columns: [...new Set(own.map(bar => bar.slot ?? bar.home))].sort((a, b) => a - b)};
  });
  const chart = element("div", "chart"), axis = element("div", "axis"), field = element("div", "bars");
  const label = (text, left, className) => axis.appendChild(element("span", className, text)).style.left = `${left}px`;
  let left = 8;
  for (const {title, style, own, columns} of groups.filter(group => group.own.length)) {
    const width = Math.max(1.5, Math.min(22, (style === "scalar" ? 80 : 130) / columns.length)); // leaves room for the code beside it
    label(title, left, "group");
    for (let i = 0; i < columns.length && style !== "spilled"; i += Math.ceil((width < 22 ? 28 : 22) / width))
      label(own.find(bar => bar.home === columns[i]).name.replace("_lo", ""), left + i * width);
    for (const bar of own) {
      const text = `%${bar.virtual} ${bar.home < 0 ? "is spilled" : `lives in ${bar.name}`}`;
      const box = field.appendChild(clickable(element("div", `bar ${style}`), {text, source: bar.source}));
      box.title = text;
      box.style.cssText = `left: ${left + columns.indexOf(bar.slot ?? bar.home) * width}px; width: ${width * 0.75}px;` +
                          `top: calc(${bar.first + 0.6} * var(--row)); height: calc(${Math.max(bar.last - bar.first - 0.2, 0.3)} * var(--row))`;
    }
    left += Math.max(columns.length * width, 40) + 14;
  }
  field.style.width = `${left}px`;
  chart.append(axis, field, drawLines(stage.lines, stage, new Map()));
  return chart;
}

function drawLegend(legend, stage, marks, hasPictures) {
  const keys = $(`#legend-${stage.language}`);
  legend.replaceChildren(keys && (hasPictures || stage.bars) ? keys.content.cloneNode(true) : "");
  for (const [kind, sign] of Object.entries(signs)) {
    const count = stage.lines.filter(line => marks.get(line)?.kind === kind).length;
    if (count && !(hasPictures && ["moved", "changed"].includes(kind))) legend.append(element("span", `tally ${kind}`, `${sign} ${count} ${kind}`));
  }
  if (stage.idle) legend.append(element("span", "quiet", "This pass changed nothing here."));
}

function drawPane(pane, stage, marks) {
  const isGraph = stage.language === "dag" || stage.name.startsWith("flow-"), asText = $(".as-text input", pane).checked;
  const pictured = part => !asText && data.pictures[part.graph];
  $("select", pane).value = stage.index;
  $(".llvm", pane).textContent = stage.llvm ? `in LLVM: ${stage.llvm}` : "";
  $(".about", pane).textContent = stage.about;
  $(".as-text", pane).hidden = !isGraph;
  $(".fit", pane).hidden = !stage.parts.some(pictured);
  drawLegend($(".legend", pane), stage, marks, stage.parts.some(pictured));
  const body = $(".body", pane);
  body.replaceChildren(stage.bars ? drawChart(stage) : "");
  if (isGraph && stage.parts.some(part => part.graph && !data.pictures[part.graph]))
    body.append(element("p", "quiet", data.ranOutOfTime
      ? "Graphviz ran out of time, so the largest graphs are shown as text; --dot writes them as files."
      : "Graphs are shown as text. For pictures, install Graphviz (apt install graphviz) and make this page again."));
  for (const part of stage.parts) {
    if (part.title) body.append(element("h3", "", part.title));
    if (isGraph && !part.graph && !asText) body.append(element("p", "quiet", "Too large to draw here; --dot writes it for Graphviz."));
    body.append(pictured(part) ? drawPicture(part, marks) : drawLines(part.lines, stage, marks));
  }
  if (stage.omitted) body.append(element("p", "quiet", `${stage.omitted} more lines are left out; -print-after prints them all.`));
  // A graph that is wider than the pane may have nothing in its top left corner.
  body.scrollTo(0, 0);
  const boxes = [...$(".picture", body)?.querySelectorAll(".node") ?? []].map(node => node.getBoundingClientRect());
  const top = boxes.sort((a, b) => a.top - b.top)[0];
  if (top) body.scrollTo(top.left + top.width / 2 - body.getBoundingClientRect().left - body.clientWidth / 2, 0);
}

function drawNavigation() {
  const list = $("#stages"), chosen = state.chosen;
  list.replaceChildren();
  let group;
  for (const stage of state.stages) {
    const side = state.sides.indexOf(stage.index);
    if (stage.idle && side < 0 && !$("#idle").checked) continue;
    if (stage.group !== group) list.append(element("h2", "", group = stage.group));
    const button = list.appendChild(element("button", stage.idle ? "idle" : "", stage.title));
    const count = chosen?.source ? stage.lines.filter(line => line.source === chosen.source).length : 0;
    if (count) button.append(element("span", "count", count));
    if (side >= 0) button.dataset.side = side ? "\u25e8" : "\u25e7";
    button.onclick = event => event.shiftKey ? show(stage.index, state.sides[1]) : openStage(stage);
  }
}

// ---- Choosing ----

function light(clickedPane) {
  const chosen = state.chosen, why = $("#why");
  for (const pane of panes) {
    for (const node of pane.querySelectorAll(".clickable")) {
      const line = lineOf.get(node);
      node.classList.toggle("related", Boolean(chosen?.source) && line.source === chosen.source);
      node.classList.toggle("chosen", line === chosen || (Boolean(chosen?.id) && line.id === chosen.id));
    }
    if (pane !== clickedPane) ($(".chosen", pane) ?? $(".related", pane))?.scrollIntoView({block: "center", inline: "nearest"});
  }
  drawNavigation();
  if (!chosen) {
    why.textContent = "Click a line, a node or a bar: all that came from the same source line lights up in every stage, and its reason " +
                      "shows here. Step through the stages with the list on the left or the \u2190 \u2192 keys, or pick any two in the menus.";
    return;
  }
  const source = state.stages[0].lines.find(line => line.source === chosen.source);
  why.replaceChildren(element("div", "lines", chosen.text.trim()));
  if (chosen.reason) why.append(element("strong", "", "Why: "), `${chosen.reason} `);
  why.append(element("span", "quiet", !source ? "No one source line asked for this." :
    source === chosen ? "The numbers on the left count what this line has become in each stage." : `From line ${source.source}: ${source.text.trim()}`));
}

function show(left, right) {
  state.sides = [left, right];
  const stages = state.sides.map(index => state.stages[index]), marks = compare(...stages);
  panes.forEach((pane, side) => drawPane(pane, stages[side], marks));
  history.replaceState(null, "", `#${stages[0].name},${stages[1].name}`);
  light();
}

function openStage(stage) {
  show(companion(stage).index, stage.index || state.stages.length - 1);
}

// The address keeps the two stages, so a reload or another function shows the same pair.
function showFunction() {
  state.stages = readStages(data.functions[$("#function").selectedIndex].stages);
  state.chosen = null;
  const idle = state.stages.filter(stage => stage.idle).length;
  $("#idle-label").textContent = `show ${idle} ${idle === 1 ? "pass" : "passes"} that changed nothing`;
  $("#idle").parentNode.hidden = !idle;
  for (const pane of panes) $("select", pane).replaceChildren(...state.stages.map(stage => new Option(stage.title, stage.index)));
  const [left, right] = location.hash.slice(1).split(",").map(name => stageNamed(name)?.index ?? -1);
  show(Math.max(left, 0), right >= 0 ? right : state.stages.length - 1);
}

const panes = [0, 1].map(side => {
  const pane = $("main").appendChild($("#pane").content.firstElementChild.cloneNode(true));
  $("select", pane).onchange = event => show(...state.sides.map((index, i) => i === side ? Number(event.target.value) : index));
  $(".as-text input", pane).onchange = () => show(...state.sides);
  $(".fit input", pane).onchange = event => pane.classList.toggle("fitted", event.target.checked);
  $(".body", pane).onclick = event => {
    const line = lineOf.get(event.target.closest(".clickable"));
    state.chosen = line === state.chosen ? null : line;
    light(pane);
  };
  return pane;
});

document.title = `${data.file} \u2013 minigcn`;
$("#file").textContent = data.file;
$("#target").textContent = data.target;
$("#function").append(...data.functions.map(each => new Option(each.name)));
if (data.omitted) $("#notice").textContent = "Later functions are left out; --function=NAME shows any one.";
if (data.functions.length) {
  $("#function").onchange = showFunction;
  $("#implicit").onchange = () => show(...state.sides);
  $("#idle").onchange = drawNavigation;
  document.onkeydown = event => {
    const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!step || event.altKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    let index = state.sides[1] + step;
    while (state.stages[index]?.idle && !$("#idle").checked) index += step;
    event.preventDefault();
    openStage(state.stages[index] ?? state.stages[step > 0 ? 1 : 0]);
  };
  showFunction();
} else {
  $("#notice").textContent = "The input defines no function.";
  $("main").hidden = $("nav").hidden = true;
}
