/* Debian leaves this header out. Open MPI's locks are POSIX's under these names, and its inline functions use them. */
#include <pthread.h>

typedef pthread_mutex_t opal_thread_internal_mutex_t;
typedef pthread_cond_t opal_thread_internal_cond_t;

#define OPAL_THREAD_INTERNAL_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define opal_thread_internal_mutex_lock pthread_mutex_lock
#define opal_thread_internal_mutex_trylock pthread_mutex_trylock
#define opal_thread_internal_mutex_unlock pthread_mutex_unlock
#define opal_thread_internal_cond_signal pthread_cond_signal
#define opal_thread_internal_cond_init(condition) pthread_cond_init(condition, NULL)
#define opal_thread_internal_cond_destroy pthread_cond_destroy
/* No inline function makes a recursive one. */
#define opal_thread_internal_mutex_init(mutex, is_recursive) pthread_mutex_init(mutex, NULL)
#define opal_thread_internal_mutex_destroy pthread_mutex_destroy
