/* What the parts of a replay share. */
#ifndef ORRERY_REPLAY_PLAY_PLAYER_H
#define ORRERY_REPLAY_PLAY_PLAYER_H

#include "base/map.h"
#include "replay/play/action.h"

/* One rank's. */
struct player {
    struct rank *self;
    struct datatype *usual_type;
    struct list pending; /* of struct played, oldest first */
    struct map by_id, by_key, comms, windows;
    bool has_started_any;
    struct {
        struct played **items;
        size_t count, capacity;
    } batch; /* to be waited for together */

    struct call call;
    bool is_in_call;
    long version; /* 0 for a trace of SimGrid's */
    bool has_ended;
};

/* Call it once the line is read, before anything takes time. The call ends with the action. */
void player_enter(struct player *player, const struct action *action, const char *call);

/* Refuses the line if its call has failed. */
void player_check(struct player *player, const struct action *action, int error);

/* MPI_COMM_WORLD. A trace need not have an "init". */
struct comm *player_world(struct player *player);

/* `handle` may be NULL. A pending request is one that "waitall" waits for. */
void requests_add(struct player *player, const struct action *action, struct request *request,
                  MPI_Request handle, struct request_key key);

/* The one whose number is the next field. */
struct request *requests_read(struct player *player, struct action *action);

/* Waits for those that are pending, and frees the rest. */
void requests_conclude(struct player *player);

typedef void play_function(struct player *player, struct action *action);

play_function play_wait, play_waitall, play_test, play_poll, play_start, play_free;
play_function play_receive, play_sendrecv, play_probe, play_flush;
play_function play_comm, play_neighbours, play_forget, play_internal;
play_function play_partitioned, play_partition, play_file_access, play_win_await;

/* These return false for an action that is not theirs. */
bool play_send(struct player *player, struct action *action);
bool play_one_sided(struct player *player, struct action *action);
bool play_collective(struct player *player, struct action *action);

/* A peer, which it gives as the source, and a tag. */
struct envelope messages_read_envelope(struct player *player, struct action *action,
                                       bool may_be_any);

/* NULL for one with no member. */
struct group *comms_read_group(struct action *action);

/* That of the action's option, or the world. */
struct comm *comms_find(struct player *player, const struct action *action);
void comms_conclude(struct player *player);

#endif
