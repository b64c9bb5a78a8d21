mod export;
mod inputs;
mod refine;
mod refusals;
mod reproject;
mod scenes;
mod sgm;
mod sgm_reuse;
