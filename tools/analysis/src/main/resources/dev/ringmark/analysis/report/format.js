// Spelling times and numbers. Exact times are BigInts, since nanoseconds since 1970 do not fit a number.

const SECOND = 1000000000n;
const UNITS = [
  ["s", 9],
  ["ms", 6],
  ["us", 3],
  ["ns", 0],
];
const LONG_UNITS = [
  ["d", 86400e9],
  ["h", 3600e9],
  ["min", 60e9],
];
const COUNTS = new Intl.NumberFormat("en-US");

function formatCount(count) {
  return COUNTS.format(count);
}

function counted(count, noun) {
  return `${formatCount(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

function threeDigits(value) {
  return Number(value.toPrecision(3));
}

/** As in 12.3k. */
function formatShort(value) {
  const rounded = threeDigits(value);
  const [suffix, size] = [
    ["G", 1e9],
    ["M", 1e6],
    ["k", 1e3],
  ].find((unit) => rounded >= unit[1]) ?? ["", 1];
  return threeDigits(rounded / Number(size)) + suffix;
}

function formatRate(events, ns) {
  return `${formatShort((events / ns) * 1e9)}/s`;
}

/** With every nanosecond, as in 1.957541 ms. */
function formatExact(ns) {
  const digits = BigInt(ns).toString();
  const [unit, decimals] = UNITS.find((each) => digits.length > each[1]);
  const point = digits.length - decimals;
  return `${digits.slice(0, point)}${decimals > 0 ? "." : ""}${digits.slice(point)} ${unit}`;
}

function formatRounded(ns) {
  const [long, size] = LONG_UNITS.find((each) => ns >= 2 * each[1]) ?? [];
  if (long) {
    return `${threeDigits(ns / size)} ${long}`;
  }
  const rounded = threeDigits(ns);
  const [unit, decimals] = UNITS.find((each) => rounded >= 10 ** each[1]) ?? ["ns", 0];
  return `${threeDigits(rounded / 10 ** decimals)} ${unit}`;
}

/** The remainder that is never negative. */
function floorMod(value, divisor) {
  return ((value % divisor) + divisor) % divisor;
}

/** As print does: RFC 3339 in UTC, with nine decimals. */
function formatTime(epochNs) {
  const fraction = floorMod(epochNs, SECOND);
  const date = new Date(Number((epochNs - fraction) / SECOND) * 1000);
  return `${date.toISOString().slice(0, 20)}${fraction.toString().padStart(9, "0")}Z`;
}

function formatClock(epochNs) {
  return formatTime(epochNs).slice(11, -1);
}

function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

function formatBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${threeDigits(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** From com.shop.Cart::checkout or com.shop.Cart.checkout, also …Cart::checkout and …checkout. */
function nameForms(name) {
  const method = /^((?:[^\s:.]+\.)*)([A-Z][^\s:.]*(?:::|\.)|[^\s:.]+::)([^\s.]+)$/.exec(name);
  return method ? [name, method[1] ? `…${method[2]}${method[3]}` : name, `…${method[3]}`] : [name];
}

function briefName(name) {
  return nameForms(name)[1] ?? name;
}
