mod export;
mod inputs;
mod refine;
mod refusals;
mod scenes;
mod sgm;
mod sgm_reuse;
