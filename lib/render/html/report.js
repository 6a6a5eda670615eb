// Sorting, searching and zooming. The page is complete without this script.
// Names reach the page only as text nodes.
"use strict";

// In pixels: narrower boxes of a flame graph are not drawn, or have no label.
const LEAST_DRAWN = 0.8, LEAST_LABELLED = 28;
const ROW_PIXELS = 21; // as in report.css

function make(tag, properties = {}, ...children) {
	const element = Object.assign(document.createElement(tag), properties);
	element.append(...children);
	return element;
}

// A search field, and a place that says what it found. The callback gets a test
// for names, or null, and returns that text.
function makeSearch(label, search) {
	const input = make("input", {type: "search", placeholder: label, ariaLabel: label});
	const result = make("output");
	input.addEventListener("input", () => {
		const text = input.value.trim().toLowerCase();
		result.textContent = search(text === "" ? null : name => name.toLowerCase().includes(text));
	});
	return [input, result];
}

// Numbers sort with the largest first, and words from A. A second click reverses.
function sortBy(table, title) {
	const rows = [...table.tBodies[0].rows];
	const cell = row => row.cells[title.cellIndex];
	const numeric = !title.matches(".name, .left");
	const descending = title.ariaSort === null ? numeric : title.ariaSort === "ascending";
	const collator = new Intl.Collator("en", {numeric: true});
	const number = row => parseFloat(cell(row).dataset.value) || 0;
	const compare = numeric ? (a, b) => number(a) - number(b) :
		(a, b) => collator.compare(cell(a).textContent, cell(b).textContent);

	for (const other of title.parentNode.cells)
		other.ariaSort = null;
	title.ariaSort = descending ? "descending" : "ascending";
	table.tBodies[0].append(...rows.sort((a, b) => descending ? compare(b, a) : compare(a, b)));
}

function makeSortable(table) {
	for (const title of table.tHead.rows[0].cells) {
		const button = make("button", {title: "Sort"}, title.textContent.trim());
		button.addEventListener("click", () => sortBy(table, title));
		title.replaceChildren(button);
	}
}

function makeSearchable(section) {
	const rows = [...section.querySelectorAll("tbody tr")];
	const search = makeSearch("Search functions", matches => {
		for (const row of rows)
			row.hidden = matches !== null &&
				![...row.querySelectorAll(".name, .left")].some(cell => matches(cell.textContent));
		section.classList.toggle("searching", matches !== null);
		return matches === null ? "" : `${rows.filter(row => !row.hidden).length} of ${rows.length} rows`;
	});
	section.querySelector(".table").before(make("div", {className: "tools"}, ...search));
}

// The boxes come depth first, so a box's caller is the last one on the row above.
function readBoxes(graph) {
	const lastOnRow = [];
	return [...graph.children].map(element => {
		const [name, ...details] = element.title.split("\n");
		const [row, x, width] = ["--row", "--x", "--w"].map(key => +element.style.getPropertyValue(key));
		const box = {element, name, details, row, x, width, caller: lastOnRow[row - 1], callees: []};
		box.caller?.callees.push(box);
		lastOnRow[row] = box;
		return box;
	});
}

class Flame {
	constructor(figure) {
		this.pane = figure.querySelector(".pane");
		this.graph = figure.querySelector(".boxes");
		this.differential = figure.classList.contains("differential");
		this.boxes = readBoxes(this.graph);
		this.root = this.zoomed = this.current = this.boxes[0];
		this.addControls(figure);
		this.listen();
	}

	addControls(figure) {
		const [input, result] = makeSearch("Highlight functions", matches => this.search(matches));
		const help = "Click a box to zoom in. With the keyboard: arrows move, Enter zooms, Esc resets.";

		this.reset = make("button", {disabled: true}, "Reset zoom");
		this.details = make("p", {className: "details", ariaLive: "polite"}, help);
		Object.assign(this.pane, {tabIndex: 0, role: "application", ariaLabel: "Flame graph. " + help});
		figure.before(make("div", {className: "tools"}, input, this.reset, result));
		figure.append(this.details);
	}

	listen() {
		const boxOf = new Map(this.boxes.map(box => [box.element, box]));
		const onBox = (type, action) => this.graph.addEventListener(type, event => {
			const box = boxOf.get(event.target.closest("div"));
			if (box !== undefined)
				action(box);
		});

		onBox("click", box => this.zoom(box));
		onBox("mouseover", box => this.describe(box));
		this.reset.addEventListener("click", () => {
			this.zoom(this.root);
			this.pane.focus(); // the button is now disabled, and cannot keep it
		});
		this.pane.addEventListener("keydown", event => this.onKey(event));
		this.root.element.classList.add("current");
		addEventListener("resize", () => this.draw());
		this.draw();
	}

	draw() {
		const scale = this.graph.clientWidth / this.zoomed.width;
		const outside = new Set(), inside = new Set([this.zoomed]);
		let rows = 0;

		for (let box = this.zoomed.caller; box !== undefined; box = box.caller)
			outside.add(box);
		for (const box of this.boxes) {
			const pixels = outside.has(box) ? Infinity : box.width * scale;
			if (inside.has(box.caller) && pixels >= LEAST_DRAWN)
				inside.add(box);
			const shown = inside.has(box) || outside.has(box);
			box.element.toggleAttribute("hidden", !shown);
			box.element.toggleAttribute("data-narrow", pixels < LEAST_LABELLED);
			box.element.classList.toggle("outside", outside.has(box));
			rows = shown ? Math.max(rows, box.row + 1) : rows;
		}
		this.graph.style.height = ROW_PIXELS * rows + "px";
	}

	zoom(box) {
		this.zoomed = box;
		this.reset.disabled = box === this.root;
		this.graph.style.setProperty("--from", box.x);
		this.graph.style.setProperty("--span", box.width);
		this.draw();
		this.select(box);
	}

	describe(box) {
		this.details.replaceChildren(make("b", {}, box.name), box.details.join("  ·  "));
	}

	select(box) {
		this.current.element.classList.remove("current");
		box.element.classList.add("current");
		box.element.scrollIntoView({block: "nearest"});
		this.current = box;
		this.describe(box);
	}

	// Down goes to the widest callee, and left and right along the row.
	neighbour(key) {
		const {row, caller, callees} = this.current;
		const shown = box => !box.element.hidden;
		const inRow = this.boxes.filter(box => box.row === row && shown(box));
		return {
			ArrowUp: caller,
			ArrowDown: callees.filter(shown).sort((a, b) => b.width - a.width)[0],
			ArrowLeft: inRow[inRow.indexOf(this.current) - 1],
			ArrowRight: inRow[inRow.indexOf(this.current) + 1],
		}[key];
	}

	onKey(event) {
		if (event.altKey || event.ctrlKey || event.metaKey)
			return;
		if (event.key === "Enter" || event.key === " ")
			this.zoom(this.current);
		else if (event.key === "Escape")
			this.zoom(this.root);
		else if (event.key.startsWith("Arrow"))
			this.select(this.neighbour(event.key) ?? this.current);
		else
			return;
		event.preventDefault();
	}

	// A match inside a match counts once, and joined boxes may hide more.
	search(matches) {
		const counted = new Set();
		let width = 0, count = 0, unsure = false;

		for (const box of this.boxes) {
			const merged = box.element.classList.contains("merged");
			const match = matches !== null && box !== this.root && !merged && matches(box.name);
			box.element.classList.toggle("match", match);
			count += match;
			if (!counted.has(box.caller)) {
				width += match ? box.width : 0;
				unsure ||= merged;
			}
			if (match || counted.has(box.caller))
				counted.add(box);
		}
		this.graph.classList.toggle("searching", matches !== null);
		if (matches === null)
			return "";
		const boxes = `${count} ${count === 1 ? "box" : "boxes"}`;
		return this.differential ? boxes :
			`${boxes}, ${unsure ? "at least " : ""}${(100 * width).toFixed(1)}% of the whole`;
	}
}

// A link to one of the worst frames opens it, and so does printing.
function openDetails() {
	for (const link of document.querySelectorAll('a[href^="#worst-"]'))
		link.addEventListener("click", () => {
			document.querySelector(link.hash).parentNode.open = true;
		});
	addEventListener("beforeprint", () => {
		for (const details of document.querySelectorAll("details"))
			details.open = true;
	});
}

document.querySelectorAll("#functions table, #comparison table, #trends table, #frames table").forEach(makeSortable);
document.querySelectorAll("#functions").forEach(makeSearchable);
document.querySelector("#functions th:nth-child(2)")?.setAttribute("aria-sort", "descending");
document.querySelectorAll(".flame").forEach(figure => new Flame(figure));
openDetails();
