# R's side of fits.py. Given a race and its table, it prints the median seconds and the deviance.
arguments <- commandArgs(trailingOnly = TRUE)
race <- arguments[1]
table <- read.csv(arguments[2])
formula <- as.formula(arguments[3])
repeats <- as.integer(arguments[4])
for (name in arguments[-(1:4)]) table[[name]] <- factor(table[[name]])
outcome <- all.vars(formula)[1]
table[[outcome]] <- factor(table[[outcome]], ordered = race != "multinom")

run <- switch(race,
  multinom = function() {
    fit <- nnet::multinom(formula, table, trace = FALSE, Hess = TRUE)
    sqrt(diag(vcov(fit)))
    deviance(fit)
  },
  clm = function() {
    fit <- ordinal::clm(formula, data = table)
    sqrt(diag(vcov(fit)))
    -2 * fit$logLik
  },
  step = function() {
    empty <- do.call(ordinal::clm, list(reformulate("1", outcome), data = quote(table)))
    fit <- step(empty, scope = formula, direction = "forward", trace = 0)
    sqrt(diag(vcov(fit)))
    -2 * fit$logLik
  }
)

deviance <- run()  # untimed: it loads the packages
seconds <- replicate(repeats, {
  start <- Sys.time()
  run()
  as.numeric(Sys.time() - start, units = "secs")
})
cat(median(seconds), format(deviance, digits = 15))
