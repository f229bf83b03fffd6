# R's side of fits.py. Given a race and its table, it prints the median CPU seconds and the deviance.
arguments <- commandArgs(trailingOnly = TRUE)
race <- strsplit(arguments[1], " ")[[1]]
rows <- read.csv(arguments[2])
formula <- as.formula(arguments[3])
repeats <- as.integer(arguments[4])
for (name in arguments[-(1:4)]) rows[[name]] <- factor(rows[[name]])
outcome <- all.vars(formula)[1]
rows[[outcome]] <- factor(rows[[outcome]], ordered = !grepl("multinom", race[1]))

# After "clm" or "vglm" come the family, the link and any term whose slopes are free.
family <- race[2]
link <- race[3]
free <- race[-(1:3)]
errors <- function(fit) suppressWarnings(sqrt(diag(vcov(fit))))
multinom <- function(formula, ...) nnet::multinom(formula, rows, trace = FALSE, ...)
forward <- function(empty) step(empty, scope = formula, direction = "forward", trace = 0)

run <- switch(race[1],
  multinom = function() {
    fit <- nnet::multinom(formula, rows, trace = FALSE, Hess = TRUE)
    errors(fit)
    deviance(fit)
  },
  clm = function() {
    fit <- if (length(free)) {
      shared <- update(formula, paste("~ . -", free))
      ordinal::clm(shared, nominal = reformulate(free), data = rows, link = link)
    } else {
      ordinal::clm(formula, data = rows, link = link)
    }
    errors(fit)
    -2 * fit$logLik
  },
  vglm = function() {
    options <- list(parallel = if (length(free)) reformulate(free, FALSE) else TRUE)
    if (family != "adjacent") options$link <- paste0(link, "link")
    model <- c(cumulative = "cumulative", adjacent = "acat", continuation = "sratio")[[family]]
    fit <- VGAM::vglm(formula, do.call(model, options), rows)
    errors(fit)
    -2 * VGAM::logLik.vlm(fit)
  },
  step_clm = function() {
    fit <- forward(do.call(ordinal::clm, list(reformulate("1", outcome), data = quote(rows))))
    errors(fit)
    -2 * fit$logLik
  },
  step_multinom = function() {
    call <- list(reformulate("1", outcome), data = quote(rows), trace = FALSE)
    capture.output(fit <- forward(do.call(nnet::multinom, call)))
    errors(fit)
    deviance(fit)
  },
  simulate_multinom = function() {
    reduced <- Type ~ Ba + Mg + Al
    pi <- fitted(multinom(reduced))
    running <- t(apply(pi, 1, cumsum))
    drawn <- rows
    replicate(1000, {
      drawn$Type <- factor(rowSums(runif(nrow(pi)) > running))
      deviance(nnet::multinom(reduced, drawn, trace = FALSE)) -
        deviance(nnet::multinom(formula, drawn, trace = FALSE))
    })
    deviance(multinom(formula))
  }
)

if (race[1] == "vglm") suppressPackageStartupMessages(library(VGAM))
invisible(lapply(c("nnet", "ordinal"), loadNamespace))
if (repeats > 1) invisible(run())  # untimed. A race that is run only once is too long to need it
# R's CPU clock ticks in milliseconds, so a quick race is timed in batches.
batch <- max(1, repeats %/% 5)
seconds <- numeric(repeats %/% batch)
for (turn in seq_along(seconds)) {
  taken <- system.time(for (each in seq_len(batch)) result <- run(), gcFirst = FALSE)
  seconds[turn] <- (taken[["user.self"]] + taken[["sys.self"]]) / batch
}
cat(median(seconds), format(result, digits = 15))
