// A marker's edits, from the keystroke until `coursekit grade` has put them in decisions.csv.
// Each is stored on its own, under its answer's code, so two pages never overwrite each other's.

const PREFIX = "coursekit-marking/";

const FIELDS = ["mark", "comment", "ticked", "ruling", "student", "extended_to", "days_late"];

// The fields of a decision, each as text. A student is part of one only where a file counts for them.
function decisionIn(source) {
  const decision = Object.fromEntries(FIELDS.map((field) => [field, source[field] ?? ""]));
  return decision.ruling === "count" ? decision : { ...decision, student: "" };
}

class Edits {
  byCode = new Map();
  fragile = false; // The browser would not store one, so closing the page would lose it.

  constructor(ids, merged) {
    this.ids = ids;
    this.stored(() => {
      for (const key of Object.keys(localStorage)) {
        const edit = this.fetch(key);
        if (edit && merged.has(edit.name)) this.drop(edit.code);
      }
    });
  }

  stored(action) {
    try {
      action();
    } catch {
      this.fragile = true;
    }
  }

  // Read what is stored under a key, if it is an edit for someone in this class.
  fetch(key) {
    if (!key?.startsWith(PREFIX) || !this.ids.has(key.slice(PREFIX.length).split("-")[1])) return;
    const edit = JSON.parse(localStorage.getItem(key));
    if (edit) this.byCode.set(edit.code, edit);
    return edit;
  }

  put(edit) {
    this.byCode.set(edit.code, edit);
    this.stored(() => localStorage.setItem(PREFIX + edit.code, JSON.stringify(edit)));
  }

  drop(code) {
    this.byCode.delete(code);
    this.stored(() => localStorage.removeItem(PREFIX + code));
  }

  // The edit to an answer. A regrade may have renamed its file since the edit was made.
  find(code) {
    return this.byCode.get(code) ?? this.byCode.get(this.renamed?.get(code));
  }

  followRenames(codes) {
    const lasting = (code) => {
      const [shares, student, file, sender, work, answer] = code.split("-");
      return [student, work, answer, shares === "t" ? file + sender : ""].join(); // t: it has a twin
    };
    const strays = [...this.byCode.keys()].filter((code) => !codes.has(code));
    const old = new Map(strays.map((code) => [lasting(code), code]));
    const moved = old.size ? [...codes].filter((code) => old.has(lasting(code))) : [];
    this.renamed = new Map(moved.map((code) => [code, old.get(lasting(code))]));
  }

  // An edit lists the decisions that its marker saw. The grader lets it replace no others.
  make(about, decision, seen) {
    const last = this.find(about.code);
    const replaces = last ? [...last.replaces] : seen;
    if (last?.saved) replaces.push({ name: last.name, ...decisionIn(last) });
    if (last && last.code !== about.code) this.drop(last.code);
    const name = `e${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
    this.put({ name, ...about, ...decision, student: decision.student || about.student, replaces, saved: false });
  }

  get unsaved() {
    return [...this.byCode.values()].filter((edit) => !edit.saved).length;
  }

  // Download every edit, from whichever page. Returns the file's name.
  save() {
    const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60000).toISOString();
    const edits = [...this.byCode.values()];
    const link = document.createElement("a");
    link.download = `marking-${now.slice(0, 10)}-${now.slice(11, 19).replaceAll(":", "")}.json`;
    link.href = URL.createObjectURL(new Blob([JSON.stringify({ edits }, null, 1)]));
    link.click();
    for (const edit of edits) this.put({ ...edit, saved: true });
    return link.download;
  }
}
