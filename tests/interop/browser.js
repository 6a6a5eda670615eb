// usage: node browser.js STEPS
// Start Chromium and run STEPS, JavaScript that may await the functions of
// `user` below. Clicks and keys are real input, sent through the DevTools pipe.
// Any request, script error or breach of the page's policy is printed.
"use strict";

const {spawn} = require("child_process");
const fs = require("fs");
const path = require("path");

const steps = process.argv[2];
const flags = ["--headless", "--disable-gpu", "--no-first-run", "--hide-scrollbars",
	"--disable-background-networking", "--disable-component-update", "--disable-sync",
	"--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
	"--user-data-dir=" + path.resolve("profile")];
// Chromium will not start as root with its sandbox.
if (process.getuid() === 0)
	flags.push("--no-sandbox");
const chromium = spawn(process.env.CHROMIUM ?? "chromium", flags,
	{stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});

const waiting = new Map();
let lastId = 0, sessionId, unread = "", url, onLoad;

function send(method, params = {}) {
	chromium.stdio[3].write(JSON.stringify({id: ++lastId, method, params, sessionId}) + "\0");
	return new Promise((resolve, reject) => waiting.set(lastId, {resolve, reject}));
}

function receive({id, result, error, method, params}) {
	if (error !== undefined)
		waiting.get(id).reject(new Error(error.message));
	else if (id !== undefined)
		waiting.get(id).resolve(result);
	else if (method === "Page.loadEventFired")
		onLoad?.();
	else if (method === "Network.requestWillBeSent" && params.request.url !== url &&
	    !params.request.url.startsWith("data:"))
		console.log("request:", params.request.url);
	else if (method === "Runtime.exceptionThrown")
		console.log("error:", params.exceptionDetails.exception.description);
	else if (method === "Log.entryAdded")
		console.log("log:", params.entry.source);
}

chromium.stdio[4].setEncoding("utf8").on("data", data => {
	const messages = (unread + data).split("\0");
	unread = messages.pop();
	messages.forEach(message => receive(JSON.parse(message)));
});

// The value of an expression in the page, in which `shown` lists the visible
// elements that match a selector.
async function evaluate(expression) {
	const {result, exceptionDetails} = await send("Runtime.evaluate", {returnByValue: true,
		expression: `{ const shown = s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility()); ${expression} }`});
	if (exceptionDetails !== undefined)
		throw new Error(exceptionDetails.exception.description);
	return result.value;
}

const save = (file, {data}) => fs.writeFileSync(file, data, "base64");

const user = {
	evaluate,
	say: console.log,

	async open(page, {width = 1200, dark = false, script = true, media = ""} = {}) {
		const loaded = new Promise(resolve => { onLoad = resolve; });
		url = "file://" + path.resolve(page);
		await send("Emulation.setDeviceMetricsOverride", {width, height: 800, deviceScaleFactor: 1, mobile: false});
		await send("Emulation.setScriptExecutionDisabled", {value: !script});
		await send("Emulation.setEmulatedMedia",
			{media, features: [{name: "prefers-color-scheme", value: dark ? "dark" : "light"}]});
		await send("Page.navigate", {url});
		await loaded;
	},

	// The first visible element that matches and whose text starts so.
	async click(selector, text = "") {
		const at = await evaluate(`
			const e = shown(${JSON.stringify(selector)}).find(e => e.textContent.startsWith(${JSON.stringify(text)}));
			e.scrollIntoView({block: "center"});
			const r = e.getBoundingClientRect();
			({x: r.x + r.width / 2, y: r.y + r.height / 2})`);
		for (const type of ["mousePressed", "mouseReleased"])
			await send("Input.dispatchMouseEvent", {type, button: "left", clickCount: 1, ...at});
	},

	async press(...keys) {
		const codes = {Tab: 9, Enter: 13, Escape: 27, " ": 32, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40};
		for (const key of keys)
			for (const type of ["keyDown", "keyUp"])
				await send("Input.dispatchKeyEvent",
					{type, key, windowsVirtualKeyCode: codes[key], text: {Enter: "\r", " ": " "}[key]});
	},

	type: text => send("Input.insertText", {text}),

	// Print the text of the first few visible elements that match.
	async read(selector, most = Infinity) {
		const texts = await evaluate(`shown(${JSON.stringify(selector)}).map(e => e.textContent.trim())`);
		console.log(texts.slice(0, most).join(", "));
	},

	async count(selector) {
		console.log(await evaluate(`shown(${JSON.stringify(selector)}).length`));
	},

	async screenshot(file, {top = 0, height} = {}) {
		const {cssContentSize: size} = await send("Page.getLayoutMetrics");
		save(file, await send("Page.captureScreenshot", {captureBeyondViewport: true,
			clip: {x: 0, y: top, width: size.width, height: height ?? size.height - top, scale: 1}}));
	},

	// The processor time that the page's main thread has used, in seconds.
	async seconds() {
		const {metrics} = await send("Performance.getMetrics");
		return metrics.find(metric => metric.name === "TaskDuration").value;
	},

	print: async file => save(file, await send("Page.printToPDF")),
};

async function main() {
	const {targetId} = await send("Target.createTarget", {url: "about:blank"});
	({sessionId} = await send("Target.attachToTarget", {targetId, flatten: true}));
	for (const domain of ["Page", "Network", "Runtime", "Log"])
		await send(domain + ".enable");
	await send("Performance.enable", {timeDomain: "threadTicks"});
	await new main.constructor(...Object.keys(user), steps)(...Object.values(user));
}

main().catch(error => {
	console.log(error);
	process.exitCode = 1;
}).finally(() => {
	sessionId = undefined;
	send("Browser.close");
});
