// Works graph.svg as a user would, for flame.bats, and logs what it sees.
/* eslint-env browser */
/* global steps */
/* exported click, reset, hover, type, matches, widths, overflows */
"use strict";
const frame = document.querySelector("iframe");
const say = text => document.getElementById("log").append(text + "\n");
const all = selector => [...frame.contentDocument.querySelectorAll(selector)];
const one = selector => all(selector)[0];
const bounds = element => element.getBoundingClientRect();
const shown = selector => all(selector).filter(e => bounds(e).width > 0);

// The event goes to whatever is on top at the middle of the element.
function point(type, element) {
	const {x, y, width, height} = bounds(element);
	const at = {clientX: x + width / 2, clientY: y + height / 2, bubbles: true};
	frame.contentDocument.elementFromPoint(at.clientX, at.clientY)
		.dispatchEvent(new MouseEvent(type, at));
}

const label = name => shown("#boxes text").find(t => t.textContent === name);
const click = name => point("click", label(name));
const reset = () => point("click", one("#reset"));
const press = key => frame.contentDocument.activeElement.dispatchEvent(
	new KeyboardEvent("keydown", {key, bubbles: true}));

function hover(element) {
	point("mousemove", element);
	say(one("#tip").innerText.replaceAll("\n", "|"));
}

function type(text) {
	press("/");
	frame.contentDocument.activeElement.value = text;
	one("#search").dispatchEvent(new Event("input"));
}

function matches() {
	say(`${all(".match").length} boxes: ${one("#matched").textContent}`.trim());
}

// Each label, and the width of its box in hundredths of the root's.
function widths() {
	const width = g => bounds(g.querySelector("rect")).width;
	say(shown("#boxes text").map(text => text.textContent + "=" +
		Math.round(100 * width(text.parentNode) / width(one(".root")))).join(" "));
}

function overflows() {
	const labels = shown("#boxes text");
	const wide = labels.filter(t => bounds(t).right > bounds(t.previousSibling).right);
	say(`${wide.length} overflow of ${labels.length > 5 ? "many" : "few"}`);
}

onload = () => {
	try {
		steps();
	} catch (error) {
		say(error);
	}
};
