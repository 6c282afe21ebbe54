// A code as text, as pegs and as a number, and the feedback that it gets. Without `data.own`, only as text.

const data = JSON.parse(document.getElementById("data").textContent);

const letters = (text) => text.match(/\P{M}\p{M}*/gu) ?? [];
const symbolsOf = (text) => (data.names ? [text] : data.joiner ? text.split(data.joiner) : letters(text));

const own = data.own;
const WORDS = own?.words?.split(" ");
const LISTED = WORDS ?? own?.names; // every code, unless the game is a board
const NUMBERS = new Map(LISTED?.map((text, number) => [text, number]));
const COLOURS = data.names ? NUMBERS : new Map(own?.colours); // a table's name is one peg
const CELLS = own?.cells && atob(own.cells);
const FIRST_CELLS = new Map(own?.columns?.map((secret, column) => [secret, column * own.codes]));

const knownPegs = new Map();

function pegsOf(text) {
  if (!knownPegs.has(text)) knownPegs.set(text, symbolsOf(text).map((symbol) => COLOURS.get(symbol)));
  return knownPegs.get(text);
}

/** On a board, the colours that may follow these pegs. A code's number has its place among them as a digit. */
function coloursAfter(pegs) {
  const fits = (colour) => (pegs.length ? own.repeats || !pegs.includes(colour) : colour !== own.barred);
  return [...data.symbols.keys()].filter(fits);
}

function textAt(number) {
  if (LISTED) return LISTED[number];
  const pegs = [];
  for (let step = own.codes; pegs.length < data.pegs; number %= step) {
    const colours = coloursAfter(pegs);
    step /= colours.length;
    pegs.push(colours[Math.floor(number / step)]);
  }
  return pegs.map((colour) => data.symbols[colour]).join(data.joiner);
}

function numberOf(text) {
  if (LISTED) return NUMBERS.get(text);
  return pegsOf(text).reduce((number, colour, place, pegs) => {
    const colours = coloursAfter(pegs.slice(0, place));
    return number * colours.length + colours.indexOf(colour);
  }, 0);
}

const unmatched = new Uint8Array(data.symbols.length); // by colour; all 0 between calls

/** The feedback id for two rows of pegs: a table's cell, the marks in base 3, or from the counts by `own.ids`. */
function score(guess, secret) {
  if (CELLS) return CELLS.charCodeAt(FIRST_CELLS.get(secret[0]) + guess[0]);
  let marks = 0, black = 0, shared = 0;
  for (let place = 0; place < guess.length; place++) {
    if (guess[place] !== secret[place]) unmatched[secret[place]]++;
  }
  for (let place = 0; place < guess.length; place++) {
    marks *= 3;
    if (guess[place] === secret[place]) {
      marks += 2;
      black++;
    } else if (unmatched[guess[place]]) {
      unmatched[guess[place]]--;
      marks++;
      shared++;
    }
  }
  for (let place = 0; place < guess.length; place++) unmatched[secret[place]] = 0;
  return own.ids ? own.ids[16 * black + black + shared] : marks;
}

/** What hard mode asks of `guess` after `earlier`, and does not get. Any candidate tells what that was answered. */
function brokenHint(guess, earlier, secret) {
  const count = (pegs, colour) => pegs.filter((peg) => peg === colour).length;
  const times = (colour) => Math.min(count(earlier, colour), count(secret, colour));
  const moved = earlier.findIndex((colour, place) => colour === secret[place] && guess[place] !== colour);
  if (moved >= 0) return { place: moved };
  const lacking = earlier.findIndex((colour) => count(guess, colour) < times(colour));
  return lacking < 0 ? null : { place: lacking, times: times(earlier[lacking]) };
}

/** How a feedback is shown. Rows of marks are too many to list, so they are spelt from those of the ids 0 to 2. */
function feedbackOf(id) {
  const spelt = (way) => [...id.toString(3).padStart(data.pegs, 0)].map((digit) => data.feedbacks[digit][way].at(-1));
  return data.feedbacks[id] ?? { short: spelt("short").join(""), link: spelt("link").join("") };
}

// Codes as people type them. What cannot be read raises a RangeError that says what is wrong.

const SEPARATORS = [...",;-，[]()"].filter((mark) => !data.symbols.join("").includes(mark));

const fold = (text) => text.normalize("NFKC").toUpperCase();
const ACCENTS = /(?<=\p{L})[\u0300-\u036f](?<!N\u0303|[ИУ]\u0306|І\u0308)[\u0300-\u036f]*/gu; // Ñ, Й, Ў and Ї stay
const unaccented = (text) => fold(text).normalize("NFD").replace(ACCENTS, "");

/** The items that pass the first of `tests` that any passes. */
function closest(items, ...tests) {
  for (const test of tests) {
    const passed = items.filter(test);
    if (passed.length) return passed;
  }
  return [];
}

function readSymbol(typed) {
  const fits = closest(
    data.symbols,
    (symbol) => symbol === typed,
    (symbol) => fold(symbol) === fold(typed),
    (symbol) => fold(symbol).startsWith(fold(typed)),
  );
  if (fits.length > 1) throw new RangeError(`“${typed}” could be ${fits.join(" or ")}.`);
  if (!fits.length) throw new RangeError(`“${typed}” is not one of ${data.symbols.join(" ")}.`);
  return fits[0];
}

/** A symbol for each peg. A word's letters stay as they were typed. */
function readSymbols(typed) {
  if (data.names) return [typed.trim()];
  const spaced = SEPARATORS.reduce((text, mark) => text.replaceAll(mark, " "), typed.normalize("NFC"));
  const words = spaced.match(/\S+/g) ?? [];
  const initials = words.length === 1 && data.pegs > 1 && letters(words[0]).length === data.pegs;
  const parts = data.joiner && !initials ? words : words.flatMap(letters);
  if (parts.length !== data.pegs) {
    throw new RangeError(`That has length ${parts.length}, but a ${NOUN} has length ${data.pegs}.`);
  }
  return data.words ? parts : parts.map(readSymbol);
}

/** The one of `texts` that the symbols spell, if any. */
function findText(symbols, texts) {
  const typed = symbols.join(data.joiner);
  const fits = closest(
    texts,
    (text) => text === typed,
    (text) => (data.words || data.names) && fold(text) === fold(typed),
    (text) => !data.accents && unaccented(text) === unaccented(typed),
  );
  if (fits.length > 1) throw new RangeError(`That could be ${fits.join(" or ")}.`);
  return fits[0];
}

/** Any code of the game. */
function readGuess(typed) {
  const symbols = readSymbols(typed);
  const text = symbols.join(data.joiner);
  const twice = symbols.find((symbol, place) => symbols.indexOf(symbol) < place);
  const refuse = (reason) => {
    throw new RangeError(`“${text}” ${reason}.`);
  };
  if (LISTED) return findText(symbols, LISTED) ?? refuse(`is not among the ${plural(LISTED.length, NOUN)} of this game`);
  if (twice && !own.repeats) refuse(`repeats “${twice}”, and no guess here may`);
  if (COLOURS.get(symbols[0]) === own.barred) refuse("starts with 0, and no guess here may");
  return text;
}
