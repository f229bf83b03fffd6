# R's clustered standard errors, and its ridge and lasso fits, on data sets of MASS and ordinal.
# Run `Rscript tests/oracles/clusters_and_penalties.R` from the project's root. It needs MASS,
# ordinal, sandwich, glmnet and jsonlite. The three tables go into the file beside the answers:
#   bacteria  Leach's trial of a drug for otitis media, in Venables and Ripley's MASS
#   wine      Randall's (1989) ratings of bitterness, in Christensen's ordinal
#   Cushings  Aitchison and Dunsmore's (1975) patients with Cushing's syndrome, in MASS
suppressMessages({ library(sandwich); library(glmnet) })
bacteria <- MASS::bacteria[c("y", "trt", "week", "ID")]
wine <- transform(ordinal::wine, sitting = paste(judge, temp))
wine <- wine[c("rating", "temp", "contact", "sitting")]
cushings <- droplevels(subset(MASS::Cushings, Type != "u"))
cushings$ratio <- round(log(cushings$Pregnanetriol / cushings$Tetrahydrocortisone), 4)

clustered <- function(fit, cluster) unname(vcovCL(fit, cluster, type = "HC0", cadjust = TRUE))
binary <- glm(y ~ trt + week, binomial, bacteria, control = list(epsilon = 1e-14))
by_link <- sapply(c("logit", "probit", "cloglog"), simplify = FALSE, function(link) {
  fit <- ordinal::clm(rating ~ temp + contact, data = wine, link = link, gradTol = 1e-10)
  clustered(fit, wine$sitting)
})

penalised <- function(X, y, family, method, strength) {
  fit <- glmnet(
    X, y, family, alpha = as.numeric(method == "lasso"), lambda = strength * 2^(8:0),
    thresh = 1e-18, maxit = 1e9
  )
  stopifnot(fit$jerr == 0)
  beta <- coef(fit, s = strength)
  if (family == "multinomial") beta <- sapply(beta[-1], function(b) as.numeric(b - beta[[1]]))
  list(method = method, strength = strength, coef = as.numeric(beta))
}
grid <- function(...) list(
  penalised(..., "ridge", 0.2), penalised(..., "ridge", 0.003),
  penalised(..., "lasso", 0.05), penalised(..., "lasso", 0.003)
)
X <- model.matrix(~ trt + week, bacteria)[, -1]

# Each child's fold, from 0 to 9, as coursekit deals them.
dealt <- as.integer(strsplit("27784106286842024353857591438009905673139916175642", "")[[1]])
folds <- 1 + dealt[match(bacteria$ID, unique(bacteria$ID))]
strengths <- c(0.3, 0.05, 0.02, 0.001)
held_out <- sapply(c(ridge = 0, lasso = 1), simplify = FALSE, function(alpha) {
  cv <- cv.glmnet(
    X, bacteria$y, family = "binomial", alpha = alpha, lambda = strengths, foldid = folds,
    thresh = 1e-16
  )
  list(strengths = strengths, log_loss = cv$cvm / 2, se = cv$cvsd / 2, best = cv$lambda.min)
})

jsonlite::write_json(
  list(
    bacteria = bacteria, wine = wine, cushings = cushings,
    binary_covariance = clustered(binary, bacteria$ID), ordinal_covariance = by_link,
    logistic = grid(X, bacteria$y, "binomial"),
    multinomial = suppressWarnings(grid(as.matrix(cushings[-3]), cushings$Type, "multinomial")),
    held_out = held_out
  ),
  "tests/oracles/clusters_and_penalties.json", dataframe = "columns", auto_unbox = TRUE, digits = 12
)
