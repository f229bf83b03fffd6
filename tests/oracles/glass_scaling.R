# Writes glass_scaling.json: how far multinom gets on the glass, with and without scale().
# Run `Rscript tests/oracles/glass_scaling.R` from the project's root. It needs nnet and jsonlite.
glass <- read.csv("coursekit/data/glass.csv")
glass$Type <- factor(glass$Type)
scaled <- glass
scaled[1:9] <- scale(glass[1:9])
windows <- function(d) droplevels(d[d$Type != 7, ])
fit <- function(d, ...) nnet::multinom(Type ~ ., d, trace = FALSE, Hess = TRUE, ...)

default <- fit(glass)
answers <- list(
  measured = deviance(default),
  scaled = deviance(fit(scaled)),
  windows = deviance(fit(windows(glass))),
  windows_scaled = deviance(fit(windows(scaled))),
  accuracy = mean(predict(default) == glass$Type),
  intercept_se = summary(default)$standard.errors[1, 1]
)
jsonlite::write_json(answers, "tests/oracles/glass_scaling.json", auto_unbox = TRUE, digits = I(10))
