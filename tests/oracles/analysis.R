# Simulates a small table, and records what R makes of it, for tests/analysis/test_against_r.py.
# From the project's folder: Rscript tests/oracles/analysis.R
# Needs car, jsonlite, MASS, numDeriv, ordinal, pROC and VGAM.
suppressMessages({library(VGAM); library(ordinal)})
set.seed(11)
n <- 180
d <- data.frame(x = round(rnorm(n), 1), g = factor(sample(c("a", "b", "c"), n, TRUE)))
d$z <- round(exp(0.3 * d$x + 0.3 * (d$g == "b") + rnorm(n, 1, 0.5)), 1)
latent <- d$x * (0.6 + 0.5 * (d$g == "c")) + 0.7 * (d$g == "b") - 0.6 * log(d$z) + rlogis(n)
d$y <- cut(latent, c(-Inf, -1.5, -0.4, 0.8, Inf), labels = 1:4, ordered_result = TRUE)
d$top <- as.integer(d$y > 2)
write.csv(d, "tests/oracles/analysis.csv", row.names = FALSE, quote = FALSE)

right <- ~ x * g + log(z)
design <- function(rows) model.matrix(right, rows)
binary <- glm(update(right, top ~ .), binomial, d, epsilon = 1e-14)
ordered <- clm(update(right, y ~ .), data = d, gradTol = 1e-10)
nominal <- vglm(update(right, factor(y, ordered = FALSE) ~ .), multinomial(refLevel = 1), d,
                epsilon = 1e-13)

# Each model's probabilities as a function of its parameters, for numDeriv's delta method.
softmax <- function(b, rows) {
  odds <- cbind(1, exp(design(rows) %*% matrix(b, ncol(design(rows)), byrow = TRUE)))
  odds / rowSums(odds)
}
cumulative <- function(b, rows) {
  gamma <- plogis(outer(-drop(design(rows)[, -1] %*% b[-(1:3)]), b[1:3], "+"))
  cbind(gamma, 1) - cbind(0, gamma)
}
stopifnot(all.equal(softmax(coef(nominal), d), fitted(nominal), check.attributes = FALSE))

with_value <- function(name, value) { d[[name]][] <- value; d }
grid <- data.frame(x = c(-2, 0, 1.5), g = factor("c", levels(d$g)), z = mean(d$z))

analyse <- function(model, probabilities, outcome) {
  delta <- function(f) {
    J <- numDeriv::jacobian(f, coef(model), method.args = list(eps = 1e-2, d = 1e-2))
    list(estimate = unname(f(coef(model))), se = sqrt(diag(J %*% vcov(model) %*% t(J))))
  }
  change <- function(after, before, per = 1) {
    delta(function(b) colMeans(probabilities(b, after) - probabilities(b, before)) / per)
  }
  slope <- function(v) change(with_value(v, d[[v]] + 1e-4), with_value(v, d[[v]] - 1e-4), 2e-4)
  level <- function(l) change(with_value("g", l), with_value("g", "a"))
  p <- probabilities(coef(model), d)
  y <- factor(outcome, ordered = FALSE)
  colnames(p) <- levels(y)
  auc <- function(k) c(pROC::auc(y == k, p[, k], direction = "<", levels = c(FALSE, TRUE)))
  list(
    effects = list(x = slope("x"), `g[b]` = level("b"), `g[c]` = level("c"), z = slope("z")),
    curve_logits = delta(function(b) c(t(qlogis(probabilities(b, grid))))),
    confusion = unname(unclass(table(y, factor(levels(y)[max.col(p, "first")], levels(y))))),
    one_vs_rest = unname(sapply(levels(y), auc)),
    hand_till = c(pROC::multiclass.roc(y, p, direction = ">")$auc)
  )
}

# x has one decimal, so these scores are full of ties.
curve <- pROC::roc(d$top, d$x, direction = "<", levels = 0:1)
best <- function(...) unlist(pROC::coords(curve, "best", ret = c("tpr", "fpr"), ...))

# poTest leaves its lower covariance blocks untransposed. The paper's test mirrors the upper ones.
po <- car::poTest(MASS::polr(y ~ x + g + log(z), d))
V <- po$vcov
V[lower.tri(V)] <- t(V)[lower.tri(V)]
wald <- function(D) { v <- D %*% c(po$b[, -1]); drop(t(v) %*% solve(D %*% V %*% t(D), v)) }

answers <- list(
  logistic = analyse(binary, softmax, d$top),
  ordinal = analyse(ordered, cumulative, d$y),
  multinomial = analyse(nominal, softmax, d$y),
  link = predict(binary, grid, se.fit = TRUE)[c("fit", "se.fit")],
  roc = list(auc = c(curve$auc), tpr = rev(curve$sensitivities), tnr = rev(curve$specificities),
             youden = best(), costly_misses = best(best.weights = c(3, mean(d$top)))),
  brant = list(statistic = wald(po$D), slopes = unname(po$b[, -1]), x = po$chisq.p[1],
               g = wald(rbind(po$D.p[[2]], po$D.p[[3]])), z = po$chisq.p[4]),
  vif = unname(suppressMessages(car::vif(lm(update(right, top ~ .), d)))),
  correlations = unname(cor(design(d)[, -1]))
)
text <- jsonlite::toJSON(answers, digits = I(10), auto_unbox = TRUE, pretty = TRUE)
writeLines(text, "tests/oracles/analysis.json")
