// Shows a lab's picture and sentence, and reports the pointer as fractions of the picture.
function render({ model, el }) {
  const picture = el.appendChild(document.createElement("img"));
  const sentence = el.appendChild(document.createElement("div"));
  picture.className = "gridq-picture";
  picture.draggable = false;
  [picture.width, picture.height] = model.get("size");
  picture.style.touchAction = model.get("drags") ? "none" : "auto";
  sentence.className = "gridq-sentence";
  sentence.role = "status";
  sentence.style.height = `${1.4 * model.get("lines")}em`;

  function showPicture() {
    const old = picture.src;
    picture.src = URL.createObjectURL(new Blob([model.get("frame")], { type: "image/jpeg" }));
    URL.revokeObjectURL(old);
  }
  function showWords() {
    picture.alt = model.get("alt");
    sentence.textContent = model.get("sentence");
    sentence.classList.toggle("gridq-error", model.get("failed"));
  }
  model.on("change:frame", showPicture);
  for (const name of ["alt", "sentence", "failed"]) model.on(`change:${name}`, showWords);
  showPicture();
  showWords();

  // A stroke is sent whole, as state: ipywidgets then drops stale updates while the kernel is
  // busy, yet no point is lost.
  let points = null;
  let strokes = model.get("stroke").number ?? 0;
  function report(event) {
    const box = picture.getBoundingClientRect();
    points.push([(event.clientX - box.left) / box.width, 1 - (event.clientY - box.top) / box.height]);
    model.set("stroke", { number: strokes, points: [...points] });
    model.save_changes();
  }
  picture.onpointerdown = (event) => {
    if (event.button !== 0) return;
    picture.setPointerCapture(event.pointerId);
    points = [];
    strokes = (model.get("stroke").number ?? 0) + 1;
    report(event);
  };
  picture.onpointermove = (event) => points && model.get("drags") && report(event);
  picture.onpointerup = picture.onpointercancel = () => (points = null);
  if (model.get("drags")) {
    const keys = { ArrowUp: "up", ArrowLeft: "left", ArrowDown: "down", ArrowRight: "right", " ": "paint", Enter: "paint" };
    picture.tabIndex = 0;
    picture.dataset.lmSuppressShortcuts = true; // or JupyterLab takes the keys to change cell
    picture.onkeydown = (event) => {
      if (!keys[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      model.send({ key: keys[event.key] });
    };
  }
  return () => URL.revokeObjectURL(picture.src);
}

export default { render };
