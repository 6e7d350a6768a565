/* Each `mtype` line of a model names a fault. $MUTANT is the number of the one to make, or 0. */
mtype mutant;
inline choose_mutant() { c_code { now.mutant = atoi(getenv("MUTANT")); } }
