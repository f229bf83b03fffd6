// What the site knows of its course, from outline.js, and of a student, from their browser.

const Study = (() => {
  const root = new URL("..", document.currentScript.src);
  const address = (href) => new URL(href, root).href;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.flat(Infinity).filter(Boolean));
    return made;
  }

  const link = (href, ...words) => element("a", { href: address(href) }, words);
  const sectionFor = (seed) => OUTLINE.sections.find((section) => section.questions.includes(seed));

  function linkTo(section) {
    const { number, title } = OUTLINE.lessons[section.lesson];
    return link(section.href, `“${section.title}”, in ${number ? `lesson ${number}` : title}`);
  }

  // These two give the pieces of a sentence, or none.
  function needOf(seed) {
    const section = sectionFor(seed);
    if (!section) return [];
    if (section.is_cut) return [`You can skip this question. It needs “${section.title}”, which is not in your course.`];
    return [section.is_core ? "This needs the lesson's core, as far as " : "This goes further than the lesson's core. It needs ", linkTo(section), "."];
  }

  function helpWith(mistake) {
    const section = OUTLINE.sections.find(({ mistakes }) => mistakes.includes(mistake));
    return section ? [" See ", linkTo(section), "."] : [];
  }

  function stored(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  // Every question that the site can put, with the results that practice/question.js has saved.
  function questionsOf(who) {
    return OUTLINE.sets.flatMap((set) => set.questions.map((question) => {
      const section = sectionFor(question.seed);
      const saved = stored(`coursekit.practice/${question.seed}/${who}`);
      const results = Object.values(saved?.results ?? {});
      return {
        ...question, set, section, results,
        isCore: section?.is_core ?? true,
        isDone: results.some((result) => result.isDone),
        isUnmarked: Boolean(saved && !saved.results),
      };
    })).filter(({ section }) => !section?.is_cut);
  }

  // A topic is a section. One whose last three tries went badly comes up nine times as often as one that is mastered.
  function weightOf(question, all) {
    const topic = all.filter((other) => (question.section ? other.section === question.section : other === question));
    const tries = topic.flatMap(({ results }) => results).sort((a, b) => b.time - a.time).slice(0, 3);
    const share = tries.length ? tries.reduce((sum, { worst }) => sum + worst, 0) / tries.length : 0.75;
    return 1 + 8 * (1 - share);
  }

  // From the lessons that the student has begun, or from all if they have begun none.
  function toRevise(who) {
    const all = questionsOf(who).filter(({ set, isCore, results }) => !set.closed && (results.length || (isCore && set.lesson)));
    const begun = all.filter(({ results }) => results.length).map(({ set }) => set.lesson);
    const pool = begun.length ? all.filter(({ set }) => begun.includes(set.lesson)) : all;
    return pool.map((question) => ({ ...question, weight: weightOf(question, pool) }));
  }

  function revise(who, lastSeed) {
    const pool = toRevise(who);
    const others = pool.length > 1 ? pool.filter(({ seed }) => seed !== lastSeed) : pool;
    let left = Math.random() * others.reduce((sum, { weight }) => sum + weight, 0);
    const chosen = others.find(({ weight }) => (left -= weight) <= 0) ?? others.at(-1);
    location.href = address(chosen ? `${chosen.set.href}?revise=${chosen.number}` : "index.html");
  }

  return { element, link, needOf, helpWith, questionsOf, toRevise, revise };
})();
