"""One question in a student's notebook: its numbers, its check and its hints."""

from dataclasses import replace

from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises import feedback
from coursekit.exercises.feedback import Link, Message
from coursekit.exercises.marking import Marked
from coursekit.exercises.notebook.attempt import Attempt
from coursekit.exercises.notebook.course_folder import slips_in
from coursekit.exercises.notebook.kernel import KERNEL
from coursekit.exercises.parts.part import LETTERS
from coursekit.exercises.saved.answers import as_given
from coursekit.exercises.saved.records import recorded

NO_ID = (
    "You have given no ID, so these are practice numbers. Before you start work that you will "
    'hand in, type your ID between the quotes of `student=""` and run that cell again.'
)
CLOSED = "This set is closed: it records your answers, and gives no verdicts, hints or solutions."


class Asked:
    """One question. Its numbers are attributes, such as `q1.logits`."""

    def __init__(self, attempt: Attempt, number: int, shown: bool = True) -> None:
        self._attempt, self._number, self._shown = attempt, number, shown
        self._prompt = attempt.prompts[number - 1]
        self._problem = attempt.problems[number - 1] if attempt.problems else None
        self._hints_seen = 0

    @property
    def marked(self) -> Marked | None:
        """The verdicts on your answers so far. A closed set has none."""
        return self._attempt.marks.get(self._number)

    def __getattr__(self, name: str) -> object:
        given = {} if name.startswith("_") else self._prompt.given
        if name not in given:
            others = suggestion(name, [*given, "check", "hint", "solution"])
            raise AttributeError(f"This question has no {name!r}. {others}")
        return as_given(given[name])

    def __dir__(self) -> list[str]:
        return [*self._prompt.given, "check", "hint", "solution"]

    def __repr__(self) -> str:
        return f"Question {self._number}: {self._prompt.title}"

    def check(self, *in_order: object, **by_name: object) -> None:
        """Judge your answers, and record them in this cell's output.

        Check as often as you like. A part that you leave out, or leave as `...`, keeps any answer
        that another cell gave it. A closed set records the answers, and gives no verdicts.

        Args:
            in_order: Your answers, in the order of the parts.
            by_name: Or each under the name of its part.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> q1 = sheet.ask(1)  # doctest: +ELLIPSIS
            Your department admitted 28 of its 103 applicants...
            >>> q1.check(odds=28 / 75)  # doctest: +ELLIPSIS
            ✓ odds...
        """
        attempt, number = self._attempt, self._number
        if not self._prompt.slots:  # It has been withdrawn, which is all that it shows.
            Message(feedback.prompt_page(number, self._prompt)).show()
            return
        if attempt.superseded:
            self._say(
                "Nothing was recorded: these numbers belong to the ID that you had before. "
                f"Run `q{number} = sheet.ask({number})` again, and work with the new ones."
            )
            return
        names = [slot.name for slot in self._prompt.slots]
        values = dict(zip(names, in_order, strict=False)) | by_name
        record = recorded(attempt.name, attempt.student, number, self._prompt, values)
        record = replace(record, data=attempt.data)
        KERNEL.add(record, list(values))
        footer = []
        if not record.blank and not attempt.student:
            footer.append(NO_ID)
        elif not record.blank and not self._shown:
            footer.append(
                f"This is for the numbers of ID `{attempt.student}`. If you worked from others, "
                f"run `q{number} = sheet.ask({number})` to see yours."
            )
        if set(by_name) - set(names) or len(in_order) > len(names):
            footer.append(f"Some of that was ignored: this question takes only {listing(names)}.")
        # The screen shows all the answers that count. The cell saves only those given in it.
        replace(self._outcome(footer), record=record).show()

    def hint(self) -> None:
        """Show one more hint, or the worked solution once you have seen them all.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> q1 = sheet.ask(1)  # doctest: +ELLIPSIS
            Your department admitted 28 of its 103 applicants...
            >>> q1.hint()  # doctest: +ELLIPSIS
            Hint 1 of 2...
        """
        if self._problem is None or self._hints_seen == len(self._problem.hints):
            self.solution()
            return
        self._hints_seen += 1
        hints = self._problem.hints
        seen = [f"{n}. {hint}" for n, hint in enumerate(hints[: self._hints_seen], start=1)]
        following = "another hint" if self._hints_seen < len(hints) else "the worked solution"
        lead = f"Hint {self._hints_seen} of {len(hints)}"
        self._say(*seen, f"Run `q{self._number}.hint()` again for {following}.", lead=lead)

    def solution(self) -> None:
        """Show the working with your numbers, once you have full marks or have seen the hints.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> q1 = sheet.ask(1)  # doctest: +ELLIPSIS
            Your department admitted 28 of its 103 applicants...
            >>> q1.solution()
            Try the hints first: run `q1.hint()`.
        """
        solved = self.marked is not None and self.marked.solved
        if self._problem is None:
            self._say(CLOSED)
        elif solved or self._hints_seen == len(self._problem.hints):
            Message(feedback.note(*self._problem.worked_solution, lead="Worked solution")).show()
        else:
            self._say(f"Try the hints first: run `q{self._number}.hint()`.")

    def letter(self, words: str) -> str:
        """Find an option's letter, so that a lecturer's solution suits any ID.

        Args:
            words: Some words that are in that option and no other.

        Returns:
            The letter that it has for this ID.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> q5 = sheet.ask(5)  # doctest: +ELLIPSIS
            estimate
            Intercept ...
            >>> q5.letter("reference level")
            'd'
        """
        letters = [
            letter
            for slot in self._prompt.slots
            for letter, option in zip(LETTERS, slot.options, strict=False)
            if words in option
        ]
        if len(letters) != 1:
            raise CoursekitError(f"{words!r} is in {len(letters)} options. It must be in just one.")
        return letters[0]

    def _outcome(self, footer: list[str]) -> Message:
        """The verdicts or the receipt, less any part that only an earlier kernel knew about."""
        attempt, number = self._attempt, self._number
        record, unrun = attempt.records[number], attempt.unrun_parts[number]
        if unrun:
            footer.append(f"Anything that you have saved for {listing(unrun)} is kept.")
        if (marked := self.marked) is None:
            answers = {name: each for name, each in record.answers.items() if name not in unrun}
            record = replace(record, answers=answers)
            return feedback.receipt_message(record, self._prompt, *footer)
        if attempt.folder:
            attempt.folder.note(slips_in(attempt.seeds[number - 1], marked))
        offer, method = ("the working", "solution") if marked.solved else ("a hint", "hint")
        so_far = feedback.marks_so_far(marked.score, marked.out_of, marked.waiting)
        score = "" if unrun else f"{so_far} for this question. "
        if marked.waiting and not unrun:
            score = f"Marks for this question: {so_far}. "
        footer.append(f"{score}For {offer}, run `q{number}.{method}()` in a new cell.")
        verdicts = tuple(verdict for verdict in marked.verdicts if verdict.part not in unrun)
        marked = replace(marked, verdicts=verdicts)
        return feedback.verdicts_message(marked, record, *footer, links=self._links(marked))

    def _links(self, marked: Marked) -> dict[str, Link]:
        """For each part with a known mistake, the section that puts it right."""
        folder, links = self._attempt.folder, {}
        for verdict in marked.verdicts:
            link = folder and verdict.mistake and folder.help_with(verdict.mistake.name, "See")
            if link:
                links[verdict.part] = link
        return links

    def _say(self, *lines: str, lead: str = "") -> None:
        Message(feedback.note(*lines, lead=lead)).show()
