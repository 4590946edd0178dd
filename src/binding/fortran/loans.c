#include "binding/fortran/loans.h"

/* Nearly always empty. */
static struct loan *loans;

static void end(struct loan *loan)
{
    if (loan->settle)
        loan->settle(loan);
    free(loan);
}

void loan_grant(struct loan *loan, MPI_Request request)
{
    if (request == MPI_REQUEST_NULL) {
        end(loan);
        return;
    }
    loan->request = request;
    loan->next = loans;
    loans = loan;
}

void loans_renew(int count, const MPI_Fint *requests)
{
    for (int i = 0; loans && i < count; i++)
        for (struct loan *loan = loans; loan; loan = loan->next)
            if (loan->renew && loan->request == handle_of(requests[i]))
                loan->renew(loan);
}

static void end_all_of(MPI_Request request)
{
    struct loan **link = &loans;

    while (*link) {
        struct loan *loan = *link;
        if (loan->request == request) {
            *link = loan->next;
            end(loan);
        } else {
            link = &loan->next;
        }
    }
}

static bool is_in_progress(MPI_Request request)
{
    int is_over = false;

    PMPI_Request_get_status(request, &is_over, MPI_STATUS_IGNORE);
    return !is_over;
}

static void settle_if_complete(MPI_Request request)
{
    for (struct loan *loan = loans; loan; loan = loan->next)
        if (loan->settle && loan->request == request && !is_in_progress(request))
            loan->settle(loan);
}

void loans_settle(int count, const MPI_Fint *before, const MPI_Request *after)
{
    for (int i = 0; loans && i < count; i++) {
        if (after[i] == MPI_REQUEST_NULL)
            end_all_of(handle_of(before[i]));
        else
            settle_if_complete(after[i]);
    }
}

void loans_recall(MPI_Fint request)
{
    const struct loan *loan = loans;

    while (loan && loan->request != handle_of(request))
        loan = loan->next;
    if (!loan)
        return;
    if (is_in_progress(loan->request))
        refuse("MPI_Request_free: the request is in progress, and uses a copy of an array section "
               "or of an array of datatypes. Complete it first");
    end_all_of(handle_of(request));
}

struct lent_types *types_convert(const MPI_Fint *types, int count)
{
    struct lent_types *lent = allocate_or_refuse(sizeof *lent + count * sizeof *lent->types);

    lent->loan = (struct loan){0};
    for (int i = 0; i < count; i++)
        lent->types[i] = handle_of(types[i]);
    return lent;
}
