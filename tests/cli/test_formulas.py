import pytest
from rich.console import Console

from tutor.cli.faces.formulas import readable
from tutor.cli.faces.screen import Screen
from tutor.core.events import Graded, Say
from tutor.core.grading import Criterion, Verdict


def shown(event):
    console = Console(width=100, color_system=None)
    with console.capture() as capture:
        Screen(console).tell(event)
    return [line.rstrip() for line in capture.get().strip().splitlines()]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{x^{2}+1}{2\sqrt{x}}", "(x² + 1)/(2√x)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"\frac{\frac{1}{x}}{y}", "(1/x)/y"),
        (r"\left(\frac{a}{b}\right)^2", "(a/b)²"),
        (r"\sqrt{x}y+\sqrt{x+1}", "√x y + √(x + 1)"),
        (r"e^{x^2}-x^{1/2}", "e^(x²) − x^(1/2)"),
        (r"\lim_{h \to 0}\frac{\sin h}{h}=1", "lim[h → 0] (sin h)/h = 1"),
        (r"f'(x)=\frac{d}{dx}(\sin^{2}x)", "f′(x) = d/dx(sin² x)"),
        (r"\int_{0}^{\pi} x_1 \, dx", "∫[0 to π] x₁ dx"),
        (r"\begin{matrix}a & =b \\ & =c\end{matrix}", "a = b\n= c"),
        (r"\unknown{x}", None),
    ],
)
def test_tex_becomes_one_line_that_means_the_same(tex, text):
    assert readable(tex) == text


def test_only_formulas_are_changed():
    said = Say(r"It costs $5 or $10, `$x^2$` is code, $\unknown$ stays, and $a*b*c^2$ is maths.")
    assert shown(said) == [
        r"It costs $5 or $10, $x^2$ is code, $\unknown$ stays, and a*b*c² is maths."
    ]


def test_a_formula_may_open_with_a_bracket_and_a_shell_command_stays():
    assert shown(Say("$(x + 1)^{2}$ and $(pwd) is 5$")) == ["(x + 1)² and $(pwd) is 5$"]


def test_a_formula_cannot_carry_an_escape_code():
    assert "\x1b" not in shown(Say(r"$\text{&#27;[2J}$"))[0]


def test_a_grade_shows_the_reading_the_key_and_the_feedback():
    criteria = (Criterion("$3x^{2}$", False),)
    event = Graded("1", Verdict.WRONG, criteria, feedback="Check the sign.", read_as="-3x^{2}")
    assert shown(event) == ["Wrong", "Read as: −3x²", "  ✗ 3x²", "Check the sign."]
