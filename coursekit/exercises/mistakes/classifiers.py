"""Mistakes in judging a classifier."""

from coursekit.exercises.mistakes import Mistake

TRANSPOSED = Mistake(
    "A confusion matrix read transposed",
    "You divided by the number predicted to be in the class. A rate is a proportion of a true "
    "class, and the true classes are the rows.",
)
SPECIFICITY_FOR_FPR = Mistake(
    "FPR and specificity swapped",
    "You have swapped FPR and specificity. FPR is the proportion of the negatives that are wrongly "
    "called positive; specificity, or TNR, is the rest of them.",
)
SHARE_OF_EVERYONE = Mistake(
    "A rate taken over all cases",
    "You divided by all the cases. Divide by only those that could have had this outcome.",
)
ERROR_FOR_ACCURACY = Mistake(
    "The error rate for accuracy",
    "That is the proportion classified wrongly. Accuracy counts the rest.",
)
UNWEIGHTED_MEAN = Mistake(
    "Groups of unequal size averaged equally",
    "You averaged the groups' own accuracies, but the groups differ in size. Count the right "
    "answers over all the cases.",
)
THRESHOLD_EXCLUDED = Mistake(
    "A case at the threshold called negative",
    "A predicted probability exactly at the threshold is called positive: the rule is ≥, not >.",
)
DEFAULT_THRESHOLD = Mistake(
    "A threshold of one half by habit", "That is for a threshold of 0.5, not the one asked for."
)
TIES_MISCOUNTED = Mistake(
    "Ties miscounted in an AUC", "A tied pair is not left out. It counts as one half."
)
AUC_REVERSED = Mistake(
    "The AUC of the wrong class",
    "That is 1 − AUC. Count the pairs in which the positive case has the higher predicted "
    "probability.",
)
ACCURACY_FOR_AUC = Mistake(
    "Accuracy taken for AUC",
    "Accuracy belongs to one threshold. AUC uses all of them: it is the chance that a positive "
    "case gets a higher predicted probability than a negative one.",
)
COSTS_SWAPPED = Mistake(
    "The two costs swapped",
    "You have the costs the wrong way round. When a false negative is the more costly error, it "
    "should take less evidence to say yes.",
)
TRAINING_FOR_HELD_OUT = Mistake(
    "Training accuracy for held-out accuracy",
    "That is measured on rows that the model was fitted to, so it tends to be too high. Use the "
    "rows that the model has not seen.",
)
LABELS_LOST = Mistake(
    "Rates put in the baseline's order",
    "Those start with the baseline. A change of baseline does not reorder the classes: read each "
    "rate by its label.",
)
NEVER_PREDICTED = Mistake(
    "A class never predicted taken for a bug",
    "Nothing is broken. A class is predicted only where it is the most probable of all, and a rare "
    "class between commoner ones may never be.",
)
COLUMN_TOTALS = Mistake(
    "Rates taken over column totals",
    "You divided each count by the number given that prediction, a column's total. These rates are "
    "proportions of a true class, so divide by the row's total.",
)
YOUDEN_WITHOUT_ONE = Mistake(
    "Youden's index without the − 1",
    "That is sensitivity + specificity. Youden's index subtracts 1, so that guessing gets 0.",
)
COST_RATIO = Mistake(
    "The ratio of the costs for a threshold",
    "That is one cost over the other, which is an odds. The threshold is a probability: one cost "
    "over the sum of the two.",
)
OTHER_CLASS_POSITIVE = Mistake(
    "The other class taken as the positive one",
    "Those rates come from the other row. Check which class is the positive one.",
)
FNR_GIVEN = Mistake(
    "FNR given for another rate",
    "That is the FNR: the proportion of the class itself that was missed.",
)
TIE_AS_LOSS = Mistake(
    "A tie counted as a loss in an AUC", "You gave nothing for a tie. It counts as one half."
)
TIE_AS_WIN = Mistake(
    "A tie counted as a win in an AUC", "You gave 1 for a tie. It counts as one half."
)
COST_RATIO_TURNED = Mistake(
    "The ratio of the costs, upside down, for a threshold",
    "That is the ratio of the costs, and is above 1. The threshold is a probability.",
)
HELD_OUT_FOLD = Mistake(
    "The held-out fold for the training rows",
    "That is the fold that is held out. Each fit is trained on all the others.",
)
