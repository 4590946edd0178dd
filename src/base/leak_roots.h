/* LeakSanitizer does not look in mapped memory, and would report all that only it points to. */
#ifndef ORRERY_BASE_LEAK_ROOTS_H
#define ORRERY_BASE_LEAK_ROOTS_H

#include <stddef.h>

/* Has the leak check at exit look in the touched pages of this mapping. Free without the sanitizer.
 */
void leak_roots_note(void *start, size_t bytes);

#endif
