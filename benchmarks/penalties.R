# R's side of penalties.py. It prints cv.glmnet's CPU seconds, then each strength's held-out log loss.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
alpha <- as.numeric(arguments[2] == "lasso")
thresh <- as.numeric(arguments[3])
strengths <- as.numeric(arguments[-(1:3)])
X <- as.matrix(rows[setdiff(names(rows), c("y", "fold"))])
suppressMessages(library(glmnet))
invisible(glmnet(X, factor(rows$y), "multinomial", lambda = 1))  # untimed, to load its code
taken <- system.time(cv <- cv.glmnet(
  X, factor(rows$y), family = "multinomial", alpha = alpha, lambda = strengths,
  foldid = rows$fold, thresh = thresh, maxit = 1e7, keep = TRUE
))
# Its own deviance clips the probabilities, so the loss is worked out from the held-out logits.
own <- cbind(seq_len(nrow(X)), as.integer(factor(rows$y)))
losses <- apply(cv$fit.preval, 3, function(eta) mean(log(rowSums(exp(eta - eta[own])))))
cat(taken[["user.self"]] + taken[["sys.self"]], losses)
