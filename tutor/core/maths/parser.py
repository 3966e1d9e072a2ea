"""Reads one formula as people write it, by recursive descent.

    sum     = term (("+" | "-") term)*
    term    = signed (("*" | "/") signed | power)*       side by side is multiplied
    power   = atom ("!" | "%" | "°")* ("^" exponent)?
    atom    = numeral | letter | brackets | bars | function argument | fraction

Some texts have a second reading: `1/2x` may be meant as 1/(2x), `x^1/2` as a root, and `log` as
base 10. The usual reading is the default, and `loose` gives the other.
"""

import re

from tutor.core.maths.formula import (
    INVERSES,
    ONE,
    PI,
    Applied,
    Constant,
    E,
    Formula,
    FormulaError,
    Negation,
    Numeral,
    Power,
    Product,
    Quotient,
    Sum,
    Variable,
    whole,
)
from tutor.core.maths.notation import plain
from tutor.core.maths.tokens import Lexeme, lexemes

MAX_FORMULA = 500  # characters
MAX_NESTING = 30
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_END = Lexeme("end", "")
_MIXED_NUMBER = re.compile(r"(-?) ?(\d+)(?: (\d+) ?/ ?(\d+)| ?\\frac\{(\d+)\}\{(\d+)\})")
_NUMBERED_LETTER = re.compile(r"(?<![a-zA-Z])([a-df-zA-DF-Z])(\d)(?![\d.])")  # v0
_TIMES_AS_X = re.compile(r"(?<=\d) ?[xX] ?(?=\d)")


def parse(text: str, expected: frozenset[str] | None = None, *, loose: bool = False) -> Formula:
    """The formula in typed text or TeX. Raises `FormulaError`, which says what is amiss."""
    if len(text) > MAX_FORMULA:
        raise FormulaError(f"A formula can have {MAX_FORMULA} characters.")
    text = plain(text)
    if mixed := _MIXED_NUMBER.fullmatch(text):
        sign, units, top, bottom = (part for part in mixed.groups() if part is not None)
        text = f"{sign}({units}+{top}/{bottom})"
    if expected is None or "x" not in expected:
        text = _TIMES_AS_X.sub("*", text)

    def subscripted(found: re.Match[str]) -> str:
        name = f"{found[1]}_{found[2]}"
        return name if expected is None or name in expected else found[0]

    text = _NUMBERED_LETTER.sub(subscripted, text)
    return _FormulaParser(list(lexemes(text, expected)), loose=loose).whole_text()


class _FormulaParser:
    def __init__(self, pieces: list[Lexeme], *, loose: bool) -> None:
        self._pieces = pieces
        self._loose = loose
        self._at = 0
        self._depth = 0
        self._within_bars = False

    def whole_text(self) -> Formula:
        formula = self._sum()
        if self._peek() != _END:
            raise self._unexpected()
        return formula

    # Moving through the text

    def _peek(self, ahead: int = 0) -> Lexeme:
        at = self._at + ahead
        return self._pieces[at] if at < len(self._pieces) else _END

    def _take(self) -> Lexeme:
        piece = self._peek()
        self._at += 1
        return piece

    def _skip(self, sign: str) -> bool:
        if self._peek().text != sign:
            return False
        self._at += 1
        return True

    def _close(self, sign: str) -> None:
        if self._peek() == _END:
            raise FormulaError(f"A closing `{sign}` is missing.")
        if not self._skip(sign):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        if self._peek() == _END:
            return FormulaError("The formula ends too soon.")
        return FormulaError(f"I didn't expect `{self._peek().text}` there.")

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise FormulaError(f"A formula can be nested {MAX_NESTING} deep.")

    # The grammar

    def _sum(self) -> Formula:
        terms = [self._signed_term()]
        while self._peek().text in ("+", "-"):
            terms.append(self._signed_term())
        return terms[0] if len(terms) == 1 else Sum(tuple(terms))

    def _is_negative(self) -> bool:
        """Take any signs that come next."""
        negative = False
        while self._peek().text in ("+", "-"):
            negative ^= self._take().text == "-"
        return negative

    def _signed_term(self) -> Formula:
        return Negation(self._term()) if self._is_negative() else self._term()

    def _signed_power(self) -> Formula:
        return Negation(self._power()) if self._is_negative() else self._power()

    def _term(self) -> Formula:
        depth = self._depth
        factors = [self._power()]
        while True:
            if self._skip("*"):
                factors.append(self._signed_power())
            elif self._skip("/"):
                self._deeper()
                below = [self._signed_power()]
                while self._loose and self._factor_follows():
                    below.append(self._power())
                factors = [Quotient(_product(factors), _product(below))]
            elif self._factor_follows():
                factors.append(self._power())
            else:
                self._depth = depth
                return _product(factors)

    def _factor_follows(self) -> bool:
        """Whether what comes next is multiplied in with no sign."""
        piece = self._peek()
        if piece.kind == "numeral":
            before = self._peek(-1)
            ends_a_power = piece.spaced and self._at > 1 and self._peek(-2).text == "^"
            if before.kind == "sign" or (ends_a_power and self._peek(1).kind == "letter"):
                return True
            # `x2` may be a square, and `2 3` a list.
            raise FormulaError(f"Put a sign, such as `*` or `^`, before the {piece.text}.")
        if piece.text == "|":
            return not self._within_bars
        return piece.kind not in ("sign", "end") or piece.text in (*_CLOSERS, "\\frac", "\\sqrt")

    def _power(self) -> Formula:
        depth = self._depth
        self._deeper()
        formula = self._atom()
        while self._peek().text in ("!", "%", "°"):
            self._deeper()
            formula = _with_suffix(formula, self._take().text)
        if self._skip("^"):
            formula = Power(formula, self._exponent(formula))
        self._depth = depth
        return formula

    def _exponent(self, base: Formula) -> Formula:
        negative = self._is_negative()
        is_bare = self._peek().kind == "numeral"
        exponent = self._power()
        following = self._peek()
        if is_bare and not following.spaced:
            # `e^2x` is nearly always e^(2x), and `x^2y` nearly always x²y.
            if following.kind == "letter" and (base == E) != self._loose:
                exponent = Product((exponent, self._power()))
            elif self._loose and self._peek(1).kind == "numeral" and self._skip("/"):
                exponent = Quotient(exponent, self._atom())
        return Negation(exponent) if negative else exponent

    def _atom(self) -> Formula:
        piece = self._peek()
        if piece.text in _CLOSERS:
            return self._bracketed()
        if piece.kind in ("sign", "end") and piece.text not in ("|", "\\frac", "\\sqrt"):
            raise self._unexpected()
        self._take()
        match piece:
            case Lexeme("numeral", digits):
                return _numeral(digits)
            case Lexeme("constant", name):
                return Constant(name)
            case Lexeme("letter", name):
                return Variable(name + self._subscript())
            case Lexeme("function", name):
                return self._function(name)
            case Lexeme(_, "\\frac"):
                return Quotient(self._tex_argument(), self._tex_argument())
            case Lexeme(_, "\\sqrt"):
                return self._tex_root()
        return Applied("abs", self._enclosed("|"))

    def _bracketed(self) -> Formula:
        return self._enclosed(_CLOSERS[self._take().text])

    def _enclosed(self, closer: str) -> Formula:
        outer, self._within_bars = self._within_bars, closer == "|"
        inner = self._sum()
        self._close(closer)
        self._within_bars = outer
        return inner

    def _subscript(self) -> str:
        if not self._skip("_"):
            return ""
        is_braced = self._skip("{")
        if self._peek().kind in ("sign", "end"):
            raise self._unexpected()
        name = self._take().text
        if is_braced:
            self._close("}")
        return f"_{name}"

    def _tex_argument(self) -> Formula:
        r"""TeX takes one character where there are no braces: `\frac12` is a half."""
        piece = self._peek()
        if piece.kind == "numeral" and piece.text.isdigit() and len(piece.text) > 1:
            self._pieces[self._at] = piece._replace(text=piece.text[1:])
            return Numeral(piece.text[0])
        self._deeper()
        return self._atom()

    def _tex_root(self) -> Formula:
        self._deeper()
        if self._peek().text != "[":
            return Applied("sqrt", self._atom())
        index = self._bracketed()
        return Power(self._atom(), Quotient(ONE, index))

    def _function(self, name: str) -> Formula:
        base = self._base_of_logarithm() if name == "log" else None
        exponent = None
        if self._skip("^"):
            self._deeper()
            exponent = Negation(self._atom()) if self._is_negative() else self._atom()
        if exponent == whole(-1) and f"a{name}" in INVERSES:
            name, exponent = f"a{name}", None

        if name == "log" and self._skip("("):  # which may be log(x, 2)
            argument = self._sum()
            if self._skip(","):
                base = self._sum()
            self._close(")")
        else:
            argument = self._argument(name)
        applied = _applied(name, argument, base)
        return applied if exponent is None else Power(applied, exponent)

    def _base_of_logarithm(self) -> Formula | None:
        if self._skip("_"):
            self._deeper()
            return self._atom()
        piece = self._peek()
        if piece.kind == "numeral" and not piece.spaced and self._peek(1).text == "(":
            return self._atom()
        return whole(10) if self._loose else None

    def _argument(self, function: str) -> Formula:
        """With no brackets, `sin 2x cos x` is sin(2x)·cos(x), and `√2x` is x·√2."""
        self._deeper()
        if self._peek().text in _CLOSERS:
            return self._bracketed()
        if function in ("sqrt", "cbrt") and not self._loose:
            return self._atom()
        factors = [self._signed_power()]
        while self._peek().kind == "letter" or self._peek().text == "π":
            if self._peek().spaced and not isinstance(factors[-1], Numeral):
                break
            factors.append(self._power())
        if self._loose and self._peek(1).kind == "numeral" and self._skip("/"):
            return Quotient(_product(factors), self._atom())
        return _product(factors)


def _product(factors: list[Formula]) -> Formula:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def _numeral(text: str) -> Formula:
    digits, _, exponent = text.partition("e")
    if digits.startswith("."):
        digits = f"0{digits}"
    if not exponent:
        return Numeral(digits)
    return Product((Numeral(digits), Power(whole(10), whole(int(exponent)))))


def _with_suffix(formula: Formula, sign: str) -> Formula:
    if sign == "!":
        return Applied("factorial", formula)
    if sign == "%":
        return Quotient(formula, whole(100))
    return Quotient(Product((formula, PI)), whole(180))


def _applied(name: str, argument: Formula, base: Formula | None) -> Formula:
    if name == "exp":
        return Power(E, argument)
    if name == "cbrt":
        return Power(argument, Quotient(ONE, whole(3)))
    if name != "log":
        return Applied(name, argument)
    if base is None:
        return Applied("ln", argument)
    return Quotient(Applied("ln", argument), Applied("ln", base))
