# Writes fits.csv and fits.json: R's answers on a table that the course does not use.
# Run `Rscript tests/oracles/fits.R` from the project's root. It needs VGAM, ordinal, brglm2,
# MASS, nnet and jsonlite.
suppressPackageStartupMessages(library(VGAM))
set.seed(20)
n <- 240
d <- data.frame(
  x = round(rnorm(n), 2), z = round(rexp(n) + 0.5, 2), u = round(rnorm(n), 2),
  g = factor(sample(c("a", "b", "c"), n, TRUE)), h = factor(sample(c("no", "yes"), n, TRUE)),
  n = sample(1:4, n, TRUE)
)
latent <- with(d, 0.9 * x - 0.8 * log(z) + 0.7 * (g == "b") + x * (g == "c")) + rlogis(n)
d$y <- findInterval(latent, c(-1, 0.2, 1.4))
d$b <- as.integer(d$y >= 2)
d$z[c(5, 50)] <- NA
write.csv(d, "tests/oracles/fits.csv", row.names = FALSE, quote = FALSE, na = "")
d$y <- ordered(d$y)

fit <- function(kind, terms, rows = d, weighted = FALSE) {
  formula <- as.formula(paste(if (kind == "logistic") "b ~" else "y ~", terms))
  rows$w <- if (weighted) rows$n else 1
  shared <- list(formula, data = rows, weights = quote(w))
  suppressWarnings(switch(kind,
    logistic = do.call(glm, c(shared, family = "binomial", epsilon = 1e-14)),
    ordinal = do.call(ordinal::clm, c(shared, list(control = list(gradTol = 1e-10)))),
    multinomial = do.call(vglm, c(shared, family = multinomial(refLevel = 1), epsilon = 1e-13))
  ))
}

# vglm interleaves the categories; coursekit lists them one after another.
ours <- function(kind, values) unname(if (kind == "multinomial") c(t(matrix(values, 3))) else values)

describe <- function(kind, terms, weighted) {
  model <- fit(kind, terms, weighted = weighted)
  new <- d[1:4, c("x", "z", "g", "h")]
  probabilities <- switch(kind,
    logistic = (\(p) cbind(1 - p, p))(predict(model, new, type = "response")),
    ordinal = predict(model, new)$fit,
    multinomial = predict(model, new, type = "response")
  )
  list(
    kind = kind, terms = terms, weighted = weighted,
    deviance = if (kind == "ordinal") -2 * model$logLik else deviance(model),
    estimates = ours(kind, coef(model)), se = ours(kind, sqrt(diag(vcov(model)))),
    probabilities = unname(probabilities)
  )
}

kinds <- c("logistic", "ordinal", "multinomial")
designs <- c("x + log(z) + g", "x * g + h", "g * h", "x + I(x^2) + h:z", "poly(x, 2) + g")
cases <- expand.grid(kind = kinds, terms = designs, weighted = c(FALSE, TRUE), stringsAsFactors = FALSE)
cases <- cases[!(cases$weighted & grepl("poly", cases$terms)), ]  # R's poly ignores weights
fits <- unname(Map(describe, cases$kind, cases$terms, cases$weighted))

complete <- na.omit(d)
everything <- "x * g + log(z) + u + h"
stepwise <- function(kind, terms) {
  if (kind != "multinomial") return(fit(kind, terms, complete))
  formula <- as.formula(paste("y ~", terms))
  do.call(nnet::multinom, list(formula, complete, trace = FALSE, reltol = 1e-14, maxit = 1000))
}
select <- function(kind, direction, criterion) {
  start <- stepwise(kind, if (direction == "backward") everything else "1")
  k <- if (criterion == "aic") 2 else log(nrow(complete))
  scope <- list(upper = as.formula(paste("~", everything)), lower = ~1)
  path <- suppressWarnings(step(start, scope, direction = direction, k = k, trace = 0))$anova$AIC
  list(kind = kind, direction = direction, criterion = criterion, path = I(path))
}
cases <- expand.grid(kinds, c("forward", "backward", "both"), c("aic", "bic"), stringsAsFactors = FALSE)
cases <- cases[!(cases[[1]] == "multinomial" & cases[[3]] == "bic"), ]  # nnet's add1 ignores k
selections <- unname(Map(select, cases[[1]], cases[[2]], cases[[3]]))

drops <- lapply(setNames(nm = kinds), function(kind) {
  model <- fit(kind, everything, complete)
  table <- suppressWarnings(drop1(model, test = if (kind == "ordinal") "Chisq" else "LRT"))[-1, ]
  list(terms = rownames(table), df = table$Df, statistic = table$LRT)
})

profiles <- list(
  logistic = unname(suppressMessages(confint(fit("logistic", "x + g")))),
  ordinal = unname(confint(fit("ordinal", "x + g"))),
  multinomial = apply(confint(fit("multinomial", "x + g"), method = "profile"), 2, ours, kind = "multinomial")
)

# The first 18 rows are few enough for the penalty to matter.
few <- d[1:18, ]
tight <- list(type = "AS_mean", epsilon = 1e-11, maxit = 1000)
binary <- glm(b ~ x + g, binomial, few, weights = n, method = brglm2::brglmFit, control = tight)
several <- brglm2::brmultinom(factor(y, ordered = FALSE) ~ x + g, few, control = tight)
firth <- list(
  logistic = list(estimates = unname(coef(binary)), se = unname(sqrt(diag(vcov(binary))))),
  multinomial = list(estimates = c(t(coef(several))))
)

answers <- list(fits = fits, selections = selections, drops = drops, profiles = profiles, firth = firth)
jsonlite::write_json(answers, "tests/oracles/fits.json", auto_unbox = TRUE, digits = I(10))
