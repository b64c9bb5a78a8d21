mod known;
mod random;
mod refusals;
