// Appended to an explain page by check_explain_page.py. Uses the page as a reader would, and reports to the frame around it.
"use strict";
{
  const report = {errors: [], stages: {}, functions: []};
  addEventListener("error", event => report.errors.push(event.message));
  const all = selector => [...document.querySelectorAll(selector)];
  const click = node => node?.dispatchEvent(new MouseEvent("click", {bubbles: true}));
  const right = selector => all(`.pane:last-child .body ${selector}`);

  click(document.querySelector("#idle"));
  for (let i = 0; i < all("nav button").length; i++) {
    click(all("nav button")[i]);
    const seen = {
      nodes: right(".node").length, chains: right(".edge.chain").length, lines: right(".line").length,
      bars: right(".bar").length, spills: right(".bar.spilled").length, marks: right(":is(.added, .changed, .moved)").length,
      text: document.querySelector(".pane:last-child .body").textContent.slice(0, 2000), linked: 0, reasons: {},
    };
    const items = right(".clickable"), explained = right(".reason").slice(0, 20).map(reason => reason.parentNode);
    for (const item of new Set([...items.filter((_, j) => j % Math.ceil(items.length / 8) === 0), ...explained])) {
      click(item);
      seen.linked += all(".pane:first-child .related").length > 0;
      const why = document.querySelector("#why strong");
      if (why) seen.reasons[why.previousSibling.textContent] = why.nextSibling.textContent;
    }
    seen.spelledOut = right(".reason").filter(reason => reason.textContent !== "why?").length;
    report.stages[all("nav button")[i].firstChild.textContent] = seen;
  }
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight"]) document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  all("input[type=checkbox]").forEach(click);
  const functions = document.querySelector("#function");
  for (const option of functions.options) {
    option.selected = true;
    functions.dispatchEvent(new Event("change"));
    report.functions.push(option.textContent);
  }
  report.injected = all("b, img").length;
  parent.postMessage({[location.pathname.split("/").pop()]: report}, "*");
}
