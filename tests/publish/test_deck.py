"""A deck, as a lecturer drives it."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)
FRAMES = ("current", "upcoming")


@pytest.fixture
def at_slide(tiny, visitor):
    return lambda number: visitor.open(tiny.lecturer / "slides" / "01-lines.html", f"#/{number}")


def on_slides(page, words):
    return page.locator(".slides").get_by_text(words)


def slide_number(page):
    return page.evaluate("Reveal.getIndices().h") + 1


def test_the_marks_decide_what_is_on_a_slide(at_slide):
    page = at_slide(1)
    words = page.locator(".slides").text_content()
    assert page.evaluate("Reveal.getTotalSlides()") == 6
    assert "shown output" in words
    assert not [left_out for left_out in ("numbat", "hidden code", "line(") if left_out in words]


def test_a_derivation_appears_line_by_line(at_slide):
    page = at_slide(3)
    lines = page.locator(".present .line:visible")
    for count in (1, 2):
        expect(lines).to_have_count(count)
        expect(on_slides(page, "And so it ends.")).to_be_hidden()
        page.keyboard.press("ArrowRight")
    expect(lines).to_have_count(3)  # The rows of its matrix took no key press.
    expect(on_slides(page, "And so it ends.")).to_be_visible()
    page.keyboard.press("ArrowRight")
    assert slide_number(page) == 4


@pytest.mark.parametrize(("slide", "answer"), [(4, "quokka"), (5, "echidna")])
def test_an_answer_waits_for_a_key_press(at_slide, slide, answer):
    page = at_slide(slide)
    expect(on_slides(page, answer)).to_be_hidden()
    page.keyboard.press("Space")
    expect(on_slides(page, answer)).to_be_visible()
    expect(on_slides(page, "shown output")).to_be_hidden()


def test_arrow_keys_move_a_focused_slider_and_a_clicker_moves_on(at_slide):
    page = at_slide(2)
    screen, caption = page.locator(".ck-screen"), page.locator("figcaption")
    before = screen.screenshot()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("The slope of <b>$mine$</b> is 1.")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "1")
    assert screen.screenshot() != before
    assert slide_number(page) == 2
    page.keyboard.press("PageDown")
    assert slide_number(page) == 3
    expect(caption).to_contain_text("is 1.")


def test_reset_restores_the_picture_and_leaves_the_keys_to_the_deck(at_slide):
    page = at_slide(2)
    page.get_by_role("slider").press("End")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("figcaption")).to_contain_text("is 0.")
    page.keyboard.press("ArrowRight")
    assert slide_number(page) == 3


def test_the_speakers_window_works_from_disk(at_slide):
    page = at_slide(1)
    expect(on_slides(page, "wombat")).to_be_hidden()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    expect(speaker.locator(".speaker-controls-notes .value")).to_have_text("Say π, wombat.")
    page.keyboard.press("ArrowRight")
    speaker.frame_locator("#current-slide iframe").get_by_role("slider").press("End")
    expect(page.locator("figcaption")).to_contain_text("is 2.")


def test_the_speakers_window_opens_at_the_projectors_place_and_follows_its_sliders(at_slide):
    page = at_slide(2)
    page.get_by_role("slider").press("End")
    page.keyboard.press("Escape")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    copy = opened.value.frame_locator("#current-slide iframe")
    expect(copy.locator(".present figcaption")).to_contain_text("is 2.")
    page.get_by_role("slider").press("Home")
    expect(copy.locator(".present figcaption")).to_contain_text("is -2.")
    assert slide_number(page) == 2
    opened.value.keyboard.press("ArrowRight")
    expect(page.locator(".slides > .present")).to_contain_text("A derivation")


def test_the_speakers_window_follows_a_reload_and_another_deck(tiny, at_slide):
    page = at_slide(2)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    current, upcoming = (opened.value.frame_locator(f"#{it}-slide iframe") for it in FRAMES)
    current.get_by_role("slider").press("End")
    expect(page.locator("figcaption")).to_contain_text("is 2.")
    page.reload()
    expect(current.locator(".present figcaption")).to_contain_text("is 0.")
    page.get_by_role("slider").press("Home")
    expect(current.locator(".present figcaption")).to_contain_text("is -2.")
    current.get_by_role("slider").press("End")
    expect(page.locator("figcaption")).to_contain_text("is 2.")

    page.goto((tiny.lecturer / "slides" / "2 my café #1.html").as_uri() + "#/2")
    expect(current.locator(".slides > .present")).to_contain_text("Reading")
    expect(upcoming.locator(".slides > .present .count")).to_have_text("3")
    assert slide_number(page) == 2


def test_arrow_keys_choose_among_an_explorers_buttons(at_slide):
    page = at_slide(2)
    page.evaluate("""() => {
        const track = {kind: "buttons", label: "Link", stops: ["logit", "probit"], start: 0};
        document.querySelector(".ck-controls").prepend(control(track).box);
    }""")
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="probit")).to_have_attribute("aria-pressed", "true")
    assert slide_number(page) == 2
    page.keyboard.press("Space")
    assert slide_number(page) == 3


@pytest.mark.parametrize("slide", [1, 3])
def test_tab_does_not_take_the_sliders_of_a_slide_nearby(at_slide, slide):
    page = at_slide(slide)
    for _ in range(3):
        page.keyboard.press("Tab")
        assert page.locator(".explorer :focus").count() == 0


def test_a_lesson_with_no_marks_is_cut_at_its_headings_and_never_overflows(tiny, visitor):
    page = visitor.open(tiny.site / "slides" / "2 my café #1.html")
    starts = page.locator(".slide:not(.continued) .body > :first-child").all_text_contents()
    assert starts == ["My own", "Reading", "Pictures", "Too much"]
    paragraphs = on_slides(page, "goes on.").all_text_contents()
    assert paragraphs == [f"Paragraph {n} goes on." for n in range(24)]
    assert visitor.measure("overflowing") == []
    assert visitor.measure("smallPrint") == []
    assert visitor.faults(tiny.site) == {}
    assert "(from cell 5) is" in tiny.said
    assert "continues on another slide" in tiny.said
