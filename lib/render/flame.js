// Zoom, search and tooltips. Names reach the page only through textContent.
"use strict";

// As in flame.c.
const MARGIN = 16, FOOTER = 40, ROW = 19, PADDING = 4;
const FAINT = 1, LEAST_LABEL = 3;

const SVG = "http://www.w3.org/2000/svg", HTML = "http://www.w3.org/1999/xhtml";
const graph = document.getElementById("boxes");
const legend = document.getElementById("legend");
const svg = graph.ownerSVGElement;
const inverted = graph.classList.contains("inverted");

function add(parent, namespace, tag, attributes = {}) {
	const element = document.createElementNS(namespace, tag);
	set(element, attributes);
	return parent.appendChild(element);
}

function set(element, attributes) {
	for (const name in attributes)
		element.setAttribute(name, attributes[name]);
}

// The boxes come depth first, so those above one are the range up to its end.
function readBoxes() {
	const open = [];
	// A copy, as a live list would be walked again after each change.
	return [...graph.children].map((g, index) => {
		const title = g.querySelector("title");
		const [name, ...details] = title.textContent.split("\n");
		const box = {
			g, index, name, details,
			rect: g.querySelector("rect"),
			label: g.querySelector("text"),
			row: +g.dataset.row,
			x: +g.dataset.x,
			w: +g.dataset.w,
			base: +(g.dataset.base ?? 0),
			merged: g.classList.contains("merged"),
			end: Infinity,
		};
		while (open.length > box.row)
			open.pop().end = index;
		open.push(box);
		title.remove(); // or the browser shows its tooltip over ours
		return box;
	});
}

const boxes = readBoxes(), root = boxes[0];
const boxOf = new Map(boxes.map(box => [box.g, box]));
const holds = (outer, inner) =>
	outer.index <= inner.index && inner.index < outer.end;
let zoomed = root, rows = 0;

// The graph moves to a pane that scrolls, so that the controls stay in view.
const page = add(svg, SVG, "foreignObject", {width: "100%", height: "100%"});
const pane = add(page, HTML, "div", {id: "pane", tabindex: -1});
const canvas = add(pane, SVG, "svg", {width: "100%"});
canvas.append(graph, legend);
set(svg, {width: "100%", height: "100%"});
svg.removeAttribute("viewBox");
pane.style.top = document.getElementById("header").dataset.height + "px";

const tools = add(page, HTML, "div", {id: "tools"});
const reset = add(tools, HTML, "button", {id: "reset", title: "Esc"});
const query = add(tools, HTML, "input",
	{id: "search", type: "search", placeholder: "Search for text or /regex/"});
const matched = add(tools, HTML, "span", {id: "matched"});
const tip = add(page, HTML, "div", {id: "tip", hidden: ""});
reset.textContent = "Reset zoom";

const ruler = document.createElementNS(HTML, "canvas").getContext("2d");

// The name in so many pixels, cut as pt_svg_label cuts it.
function fit(name, room) {
	const fits = text => ruler.measureText(text).width <= room;
	const columns = Math.floor(room / ruler.measureText("m").width);
	if (columns < LEAST_LABEL)
		return "";
	if (fits(name))
		return name;
	const stem = name.replace(/^(\.\(|[^ <(])*[./:](?=[a-z_])(?!\w*\.\d)/i, "");
	const keepEnd = fits("…" + stem);
	const letters = Array.from(keepEnd ? name : stem);
	for (let n = Math.min(columns - 1, letters.length); n > 0; n--) {
		const text = keepEnd ? "…" + letters.slice(-n).join("") :
			letters.slice(0, n).join("") + "…";
		if (fits(text))
			return text;
	}
	return "";
}

function place(box, x, width) {
	const text = width > 2 * PADDING ? fit(box.name, width - 2 * PADDING) : "";
	set(box.rect, {x, width: width - Math.min(1, width / 4)});
	if (text !== "" && box.label === null)
		box.label = add(box.g, SVG, "text", {y: +box.rect.getAttribute("y") + 13});
	if (box.label !== null) {
		box.label.textContent = text;
		set(box.label, {x: x + PADDING});
	}
}

// Rows are added when a zoom brings out more, and never taken away again, so
// that what was clicked stays under the pointer.
function resize(needed) {
	const added = Math.max(0, needed - rows);
	rows += added;
	set(canvas, {height: ROW * rows + FOOTER});
	set(graph, {transform: `translate(0 ${inverted ? 0 : ROW * (rows - 1)})`});
	set(legend, {transform: `translate(0 ${ROW * rows})`});
	if (!inverted)
		pane.scrollTop += ROW * added;
}

function draw() {
	const span = Math.max(pane.clientWidth - 2 * MARGIN, 1);
	const scale = span / zoomed.w;
	let needed = 1;
	for (const box of boxes)
		if (holds(zoomed, box) && box.w * scale >= FAINT)
			needed = Math.max(needed, box.row + 1);
	resize(needed);
	for (const box of boxes) {
		const outside = box !== zoomed && holds(box, zoomed);
		const shown = outside || (holds(zoomed, box) && box.row < rows);
		set(box.g, {display: shown ? "inline" : "none"});
		box.g.classList.toggle("outside", outside);
		if (outside)
			place(box, MARGIN, span);
		else if (shown)
			place(box, MARGIN + (box.x - zoomed.x) * scale, box.w * scale);
	}
	reset.disabled = zoomed === root;
}

function zoom(box) {
	zoomed = box;
	draw();
	search();
}

// A test for names. Case matters only if the text has a capital.
function matcher(text) {
	const exact = text !== text.toLowerCase();
	if (/^\/.+\/$/.test(text)) {
		const regex = new RegExp(text.slice(1, -1), exact ? "" : "i");
		return name => regex.test(name);
	}
	return name => (exact ? name : name.toLowerCase()).includes(text);
}

// How much of the whole box the matches are. A match above a match is counted
// once, and what was merged might hold more.
function describe(whole) {
	let width = 0, base = 0, unsure = false, end = 0;
	for (const box of boxes) {
		if (box.index < end || !(holds(whole, box) || holds(box, whole)))
			continue;
		unsure ||= box.merged;
		if (box.match) {
			const part = holds(box, whole) ? whole : box;
			width += part.w;
			base += part.base;
			end = box.end;
		}
	}
	const percent = (part, all) => (100 * part / (all || 1)).toFixed(2) + "%";
	const now = (unsure ? "at least " : "") +
		percent(width - base, whole.w - whole.base);
	return "base" in root.g.dataset ?
		`${now} (base ${percent(base, whole.base)})` : now;
}

function search() {
	let test = null;
	matched.textContent = "";
	try {
		test = query.value === "" ? null : matcher(query.value);
	} catch (error) {
		matched.textContent = error.message;
	}
	for (const box of boxes) {
		box.match = test !== null && box !== root && !box.merged && test(box.name);
		box.g.classList.toggle("match", box.match);
	}
	graph.classList.toggle("searching", test !== null);
	if (test !== null)
		matched.textContent = `Matched ${describe(root)}` +
			(zoomed === root ? "" : ` of all, ${describe(zoomed)} of the zoom`);
}

function showTip(event) {
	const box = boxOf.get(event.target.parentNode);
	tip.hidden = box === undefined;
	if (tip.hidden)
		return;
	tip.textContent = "";
	add(tip, HTML, "b").textContent = box.name;
	tip.append(box.details.join("\n"));
	const below = event.clientY + 18, width = tip.offsetWidth, height = tip.offsetHeight;
	tip.style.left = Math.max(0, Math.min(event.clientX + 12, svg.clientWidth - width - 4)) + "px";
	tip.style.top = (below + height <= innerHeight ? below : event.clientY - height - 10) + "px";
}

function onKey(event) {
	if (event.key === "Escape") {
		query.value = "";
		pane.focus();
		zoom(root);
	} else if ((event.key === "f" && (event.ctrlKey || event.metaKey)) ||
	    (event.key === "/" && event.target !== query)) {
		event.preventDefault();
		query.focus();
		query.select();
	}
}

graph.addEventListener("click", event => zoom(boxOf.get(event.target.parentNode) ?? zoomed));
reset.addEventListener("click", () => zoom(root));
query.addEventListener("input", search);
svg.addEventListener("mousemove", showTip);
svg.addEventListener("mouseleave", () => { tip.hidden = true; });
addEventListener("keydown", onKey);
addEventListener("resize", draw);

ruler.font = "11px " + getComputedStyle(root.label).fontFamily;
draw();
pane.focus({preventScroll: true});
