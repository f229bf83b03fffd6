# Writes contrasts.csv and contrasts.json. Run it in this folder: Rscript contrasts.R
library(emmeans)
library(splines)

set.seed(18)
n <- 360
d <- data.frame(id = rep(1:120, each = 3), x = round(rnorm(n), 2), z = round(runif(n, 0, 4), 2),
                g = sample(c("a", "b", "c"), n, TRUE))
latent <- with(d, x * (1 + (g == "b")) + sin(z) + rnorm(120)[id] + rlogis(n))
d$y <- findInterval(latent, c(-1, 0.5, 2))
d$top <- as.integer(d$y > 1)
write.csv(d, "contrasts.csv", row.names = FALSE)
d$y <- factor(d$y, ordered = TRUE)

second_minus_first <- function(grid, by = NULL) summary(contrast(grid, list(d = c(-1, 1)), by = by))
record <- function(name, kind, formula, options, predictor, values, at, change, logs = NULL) {
  c(list(name = name, kind = kind, formula = formula, options = options, predictor = predictor,
         values = values, at = at, change = I(change$estimate), se = I(change$SE)),
    if (!is.null(logs)) list(log_ratio = I(logs$estimate), log_se = I(logs$SE)))
}
right <- "x * g + ns(z, 3)"
formula <- paste("y ~", right)
cases <- list()

fit <- nnet::multinom(y ~ x * g + ns(z, 3), d, trace = FALSE, reltol = 1e-15, maxit = 2000)
at <- list(g = c("a", "b"), x = 1, z = 2)
logits <- emmeans(fit, ~ g * y, at = at, mode = "latent")
cases$multinomial <- record(
  "multinomial", "multinomial", formula, list(), "g", at$g, at[-1],
  second_minus_first(emmeans(fit, ~ g | y, at = at, mode = "prob"), "y"),
  summary(contrast(logits, interaction = "trt.vs.ctrl", adjust = "none")))

at <- list(z = c(1, 3), x = -0.5, g = "c")
for (link in c("logit", "probit", "cloglog")) {
  fit <- ordinal::clm(y ~ x * g + ns(z, 3), data = d, link = link)
  logs <- second_minus_first(emmeans(fit, ~ z, at = at, mode = "latent"))[rep(1, 3), ]
  cases[[link]] <- record(
    link, "ordinal", formula, list(link = link), "z", at$z, at[-1],
    second_minus_first(emmeans(fit, ~ z | y, at = at, mode = "prob"), "y"),
    if (link == "logit") logs)
}

fit <- glm(top ~ x * g + ns(z, 3), binomial, d, epsilon = 1e-14)
at <- list(x = c(0, 1.5), z = 2, g = "b")
grid <- emmeans(fit, ~ x, at = at, vcov. = sandwich::vcovCL(fit, ~ id, type = "HC0"))
cases$clustered <- record(
  "clustered", "logistic", paste("top ~", right), list(cluster = "id"), "x", at$x, at[-1],
  second_minus_first(regrid(grid)), second_minus_first(grid))

jsonlite::write_json(unname(cases), "contrasts.json", auto_unbox = TRUE, digits = 8, pretty = TRUE)
