// Every page works without this. It adds keys, dropping a file, and feedback with no reload.

const all = (selector) => [...document.querySelectorAll(selector)];
const TYPING = "textarea, select, input:not([type=checkbox], [type=file])";

// A key presses, or moves to, the element whose data-key it is.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return (target.form ?? document.querySelector("form.marking"))?.requestSubmit();
  }
  if (target.matches(TYPING)) return key === "Escape" ? target.blur() : undefined;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (key === "Enter" && target.matches("a, summary, button")) return;
  const element = all("[data-key]").find((each) => each.dataset.key === key);
  if (!element) return;
  event.preventDefault();
  if (!element.matches(TYPING)) return element.click();
  element.focus();
  if (element.matches("input")) element.select();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { confirm: question, score, comment } = button.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (score) {
    button.form.elements.score.value = score;
    for (const line of all("[data-worth]")) line.checked = score !== "0";
  }
  if (comment) button.form.elements.comment.value = comment;
  if (score || comment) button.blur(); // So that Enter now saves.
});

for (const line of all("[data-worth]")) {
  line.addEventListener("change", () => {
    const sum = all("[data-worth]:checked").reduce((sum, each) => sum + +each.dataset.worth, 0);
    line.form.elements.score.value = +sum.toFixed(6);
  });
}

// A reply that is being typed outlasts the saving of another form on its page.
for (const field of all("[data-draft]")) {
  field.value ||= sessionStorage.getItem(field.dataset.draft) ?? "";
  field.addEventListener("input", () => sessionStorage.setItem(field.dataset.draft, field.value));
}

// A second press while a form is on its way would be a second mark or attempt.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.target.ariaBusy) return event.preventDefault();
  event.target.ariaBusy = "true";
  setTimeout(() => (event.target.ariaBusy = null), 5000); // The visitor may have stopped it.
});
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));

for (const input of all("[data-megabytes]")) {
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
    const limit = +input.dataset.megabytes;
    const advice = "Clear the notebook's outputs, or leave out large files.";
    const refusal = `This is ${Math.ceil(size)} MB, and the limit is ${limit} MB. ${advice}`;
    input.setCustomValidity(size > limit ? refusal : "");
    input.reportValidity();
  });
}

// A file that is dropped anywhere on the page goes into the form. It is not yet handed in.
const zone = document.querySelector(".drop");
if (zone) {
  const input = zone.querySelector("input");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    input.files = event.dataTransfer.files;
    input.form.querySelector("button").focus();
    input.dispatchEvent(new Event("change"));
  });
}

// The wait grows, so that a whole class that is waiting leaves the machine free to grade.
const pending = document.querySelector("[data-pending]");
for (let wait = 100; pending?.hasAttribute("data-pending"); wait = Math.min(wait * 1.4, 5000)) {
  await new Promise((resolve) => setTimeout(resolve, wait));
  const response = await fetch(location.href).catch(() => null); // The site may be restarting.
  if (response?.status < 500 && !response.ok) location.reload();
  if (!response?.ok) continue;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById(pending.id);
  if (!fresh.hasAttribute("data-pending")) {
    pending.replaceChildren(...fresh.childNodes);
    pending.removeAttribute("data-pending");
  }
}
