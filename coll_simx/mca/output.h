/* Lines on the standard error stream. The loader has this file too, so it uses nothing of Open MPI's. */
#ifndef SIMX_MCA_OUTPUT_H
#define SIMX_MCA_OUTPUT_H

void simx_print_line(const char* prefix, const char* text);
/* Prints a line that starts with "simx: ". */
void simx_tell(const char* text);
/* Says once for the job that this build does not fit. The reason follows "built for Open MPI X but". */
__attribute__((format(printf, 1, 2))) void simx_step_aside(const char* reason, ...);

#endif
