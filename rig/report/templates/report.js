// The page is whole without this script, which adds folding, finding, zooming and copying.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const filter = document.getElementById("filter");

function showRows() {
  const wanted = filter.value.trim().toLowerCase();
  let found = 0;
  for (const file of all(".matrix tbody")) {
    const [heading, ...rows] = file.rows;
    const toggle = heading.querySelector("button");
    const open = toggle.getAttribute("aria-expanded") === "true";
    for (const row of rows) {
      const name = `${toggle.textContent} ${row.cells[0].textContent}`.toLowerCase();
      row.hidden = wanted ? !name.includes(wanted) : !open && row.classList.contains("calm");
    }
    file.hidden = wanted !== "" && rows.every((row) => row.hidden);
    found += file.hidden ? 0 : 1;
  }
  document.getElementById("no-match").textContent = found ? "" : "No scenario has that in its name.";
}

function flip(button, attribute) {
  button.setAttribute(attribute, button.getAttribute(attribute) !== "true");
}

function scrollToTails(within) {
  for (const box of all("[data-tail]", within)) box.scrollTop = box.scrollHeight;
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("a, button");
  if (control?.matches("a")) reveal(control.hash);
  else if (control?.matches("[data-copy]")) copy(control);
  else if (control?.matches("[data-zoom]")) flip(control, "aria-pressed");
  else if (control?.matches("[aria-expanded]")) {
    flip(control, "aria-expanded");
    showRows();
  }
});
document.addEventListener("toggle", ({ target }) => scrollToTails(target), true);

for (const button of all("[data-copy]")) button.hidden = false;
if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", showRows);
  const toggles = all(".matrix [aria-expanded]");
  const nothingElseToShow = toggles.length === 1 && !document.getElementById("causes");
  if (nothingElseToShow && all(".matrix tr").length < 60) flip(toggles[0], "aria-expanded");
  showRows();
}
reveal(location.hash);
