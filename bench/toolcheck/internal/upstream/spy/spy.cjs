// Tells benchbot which parts of a stand-in's reply the subject reads, and how. It is loaded only while replies are learnt.
//
// An object that carries the mark gives a stand-in for any field that it lacks, so one call shows most of a reply's shape.
'use strict';
const fs = require('fs');

const MARK = '__benchbot__';
const CLUES = process.env.BENCHBOT_CLUES ?? '/dev/null';
const MAX_DEPTH = 8;
const words = (text) => new Set(text.split(' '));
const OF_LISTS = words('map forEach filter find findIndex findLast some every reduce flatMap flat join sort toSorted reverse push at');
const OF_TEXTS = words('toLowerCase toUpperCase trim split replace replaceAll substring substr startsWith endsWith charAt padEnd padStart localeCompare');
const OF_NUMBERS = words('toFixed toPrecision toLocaleString');
const OF_BOTH = words('slice concat includes indexOf');
// Libraries ask any object for these.
const NOT_FIELDS = /^(then|catch|pipe|toJSON|inspect|\$\$.*|__(?!typename).*|_is.*)$/;

const told = new Set();
const sources = new Map();

// near returns the source text around the code that called the function.
function near(callee) {
  const usual = Error.prepareStackTrace;
  const holder = {};
  try {
    Error.prepareStackTrace = (_, frames) => frames[0];
    Error.captureStackTrace(holder, callee);
    const file = holder.stack.getFileName();
    if (!sources.has(file)) {
      sources.set(file, fs.readFileSync(file.startsWith('file:') ? new URL(file) : file, 'utf8'));
    }
    const at = holder.stack.getPosition();
    return sources.get(file).slice(Math.max(0, at - 80), at + 600);
  } catch {
    return ''; // built-in code has no file
  } finally {
    Error.prepareStackTrace = usual;
  }
}

function tell(id, path, use, callee) {
  const clue = { id, path, use, near: callee ? near(callee) : '' };
  const line = JSON.stringify(clue) + '\n';
  if (!told.has(line)) {
    told.add(line);
    fs.appendFileSync(CLUES, line);
  }
}

function watch(object, mark, path) {
  const absent = new RegExp(mark.absent, 'i');
  const children = new Map();
  const child = (key) => {
    if (!children.has(key) && path.length < MAX_DEPTH) {
      children.set(key, watch({}, mark, [...path, key]));
    }
    return children.get(key);
  };
  const as = (use, value, key) => {
    tell(mark.id, path, use);
    return typeof value[key] === 'function' ? value[key].bind(value) : value[key];
  };

  function get(target, key, proxy) {
    if (Object.hasOwn(target, key)) {
      tell(mark.id, [...path, key], 'read', get);
      return target[key];
    }
    if (key === Symbol.toPrimitive) {
      return (hint) => (hint === 'number' ? as('number', 1, 'valueOf') : as('scalar', 'x', 'valueOf'))();
    }
    if (key === 'toJSON' && path.length > 0) return () => 'x';
    if (key === Symbol.iterator || key === '0' || OF_LISTS.has(key)) return as('list', [child('0')], key);
    if (key === 'toString') return as('scalar', 'x', key);
    if (typeof key === 'symbol' || key in target || NOT_FIELDS.test(key) || /^\d+$/.test(key)) return target[key];
    if (OF_TEXTS.has(key)) return as('text', 'x', key);
    if (OF_NUMBERS.has(key)) return as('number', 1, key);
    if (key === 'length') return as('sized', 'x', key);
    if (OF_BOTH.has(key)) return as('sized', { [key]: () => proxy }, key);
    tell(mark.id, [...path, key], 'read', get);
    return absent.test(key) ? undefined : child(key);
  }

  function has(target, key) {
    if (typeof key === 'symbol' || key in Object.prototype || NOT_FIELDS.test(key)) return key in target;
    tell(mark.id, [...path, key], 'read', has);
    return key in target || !absent.test(key);
  }

  return new Proxy(object, { get, has });
}

fs.appendFileSync(CLUES, '');
const parse = JSON.parse;
JSON.parse = function (text, reviver) {
  if (!String(text).includes(MARK)) return parse(text, reviver);
  return parse(text, (_, value) => {
    const mark = value?.[MARK];
    if (!mark) return value;
    delete value[MARK];
    return watch(value, mark, []);
  });
};
