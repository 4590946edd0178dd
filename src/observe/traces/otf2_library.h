/* The OTF2 library, which is opened when a trace needs it, and what its two users share. */
#ifndef ORRERY_OBSERVE_TRACES_OTF2_LIBRARY_H
#define ORRERY_OBSERVE_TRACES_OTF2_LIBRARY_H

#include "observe/traces/operations.h"

#include <otf2/otf2.h>

// clang-format off
#define FUNCTIONS(X) \
    X(Archive_Close) \
    X(Archive_CloseDefFiles) \
    X(Archive_CloseDefWriter) \
    X(Archive_CloseEvtFiles) \
    X(Archive_CloseEvtWriter) \
    X(Archive_GetDefWriter) \
    X(Archive_GetEvtWriter) \
    X(Archive_GetGlobalDefWriter) \
    X(Archive_Open) \
    X(Archive_OpenDefFiles) \
    X(Archive_OpenEvtFiles) \
    X(Archive_SetCreator) \
    X(Archive_SetDescription) \
    X(Archive_SetFlushCallbacks) \
    X(Archive_SetSerialCollectiveCallbacks) \
    X(Error_GetDescription) \
    X(Error_RegisterCallback) \
    X(EvtWriter_CommCreate) \
    X(EvtWriter_CommDestroy) \
    X(EvtWriter_Enter) \
    X(EvtWriter_GetNumberOfEvents) \
    X(EvtWriter_IoCreateHandle) \
    X(EvtWriter_IoDestroyHandle) \
    X(EvtWriter_IoOperationBegin) \
    X(EvtWriter_IoOperationComplete) \
    X(EvtWriter_IoOperationIssued) \
    X(EvtWriter_Leave) \
    X(EvtWriter_MpiCollectiveBegin) \
    X(EvtWriter_MpiCollectiveEnd) \
    X(EvtWriter_MpiIrecv) \
    X(EvtWriter_MpiIrecvRequest) \
    X(EvtWriter_MpiIsend) \
    X(EvtWriter_MpiIsendComplete) \
    X(EvtWriter_MpiRecv) \
    X(EvtWriter_MpiRequestCancelled) \
    X(EvtWriter_MpiSend) \
    X(EvtWriter_NonBlockingCollectiveComplete) \
    X(EvtWriter_NonBlockingCollectiveRequest) \
    X(EvtWriter_RmaAcquireLock) \
    X(EvtWriter_RmaAtomic) \
    X(EvtWriter_RmaCollectiveBegin) \
    X(EvtWriter_RmaCollectiveEnd) \
    X(EvtWriter_RmaGet) \
    X(EvtWriter_RmaGroupSync) \
    X(EvtWriter_RmaOpCompleteNonBlocking) \
    X(EvtWriter_RmaOpCompleteRemote) \
    X(EvtWriter_RmaPut) \
    X(EvtWriter_RmaReleaseLock) \
    X(EvtWriter_RmaRequestLock) \
    X(EvtWriter_RmaSync) \
    X(EvtWriter_RmaWinCreate) \
    X(EvtWriter_RmaWinDestroy) \
    X(GlobalDefWriter_WriteClockProperties) \
    X(GlobalDefWriter_WriteComm) \
    X(GlobalDefWriter_WriteGroup) \
    X(GlobalDefWriter_WriteInterComm) \
    X(GlobalDefWriter_WriteIoHandle) \
    X(GlobalDefWriter_WriteIoParadigm) \
    X(GlobalDefWriter_WriteIoRegularFile) \
    X(GlobalDefWriter_WriteLocation) \
    X(GlobalDefWriter_WriteLocationGroup) \
    X(GlobalDefWriter_WriteRegion) \
    X(GlobalDefWriter_WriteRmaWin) \
    X(GlobalDefWriter_WriteString) \
    X(GlobalDefWriter_WriteSystemTreeNode)
// clang-format on

#define DECLARE(name) __typeof__(OTF2_##name) *name; // NOLINT(bugprone-macro-parentheses)

extern struct otf2_functions {
    FUNCTIONS(DECLARE)
} otf2;

enum {
    ALL_LOCATIONS,
    ALL_RANKS,
    FIRST_TRACED_GROUP
};

void otf2_write_operation(OTF2_EvtWriter *writer, OTF2_TimeStamp date,
                          const struct traced_operation *operation);

#endif
