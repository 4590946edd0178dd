noinst_LTLIBRARIES += %D%/libmpi.la
%C%_libmpi_la_SOURCES = \
	%D%/coll/block_list.c %D%/coll/block_list.h \
	%D%/coll/choice.c %D%/coll/choice.h \
	%D%/coll/failure.c \
	%D%/coll/on_core.c %D%/coll/on_core.h \
	%D%/coll/players.h \
	%D%/coll/possessions.c \
	%D%/coll/rounds.c \
	%D%/coll/schedule.c %D%/coll/schedule.h \
	%D%/coll/steps.h \
	%D%/coll/task.c %D%/coll/task.h \
	%D%/coll/tree_shapes.c %D%/coll/tree_shapes.h \
	%D%/coll/aggregate/aggregate.c %D%/coll/aggregate/aggregate.h \
	%D%/coll/aggregate/bulk_rounds.c %D%/coll/aggregate/bulk_rounds.h \
	%D%/coll/aggregate/meeting.c %D%/coll/aggregate/meeting.h \
	%D%/coll/aggregate/outline.c %D%/coll/aggregate/outline.h \
	%D%/coll/aggregate/pattern.h \
	%D%/coll/aggregate/relay.c %D%/coll/aggregate/relay.h \
	%D%/coll/aggregate/terrain.c %D%/coll/aggregate/terrain.h \
	%D%/coll/algorithms/algorithms.h \
	%D%/coll/algorithms/allgather.c \
	%D%/coll/algorithms/allreduce.c \
	%D%/coll/algorithms/alltoall.c \
	%D%/coll/algorithms/barrier.c \
	%D%/coll/algorithms/bcast_segments.c \
	%D%/coll/algorithms/bcast_whole.c \
	%D%/coll/algorithms/doubling.c \
	%D%/coll/algorithms/gather_on_request.c \
	%D%/coll/algorithms/in_memory.c \
	%D%/coll/algorithms/linear.c \
	%D%/coll/algorithms/nodes.c %D%/coll/algorithms/nodes.h \
	%D%/coll/algorithms/reduce.c \
	%D%/coll/algorithms/reduce_scatter.c \
	%D%/coll/algorithms/reduce_scatter_ompi.c \
	%D%/coll/algorithms/reduce_segments.c \
	%D%/coll/algorithms/scan.c \
	%D%/coll/algorithms/stages.c %D%/coll/algorithms/stages.h \
	%D%/coll/algorithms/trees.c \
	%D%/coll/calls/aliases.c %D%/coll/calls/aliases.h \
	%D%/coll/calls/catalogue.c %D%/coll/calls/catalogue.h \
	%D%/coll/calls/collective.c %D%/coll/calls/collective.h \
	%D%/coll/calls/internal.c %D%/coll/calls/internal.h \
	%D%/coll/calls/lockstep.c %D%/coll/calls/lockstep.h \
	%D%/coll/select/between_groups.c \
	%D%/coll/select/context.c \
	%D%/coll/select/han.c \
	%D%/coll/select/levels_mpich.c \
	%D%/coll/select/levels_simgrid.c \
	%D%/coll/select/names.c %D%/coll/select/names.h \
	%D%/coll/select/rules.c %D%/coll/select/rules.h \
	%D%/coll/select/rules_cray.c \
	%D%/coll/select/rules_mpich.c \
	%D%/coll/select/rules_ompi.c \
	%D%/coll/select/rules_ompi3.c \
	%D%/coll/select/rules_simgrid.c \
	%D%/coll/select/rules_tuned.c \
	%D%/coll/select/selection.c %D%/coll/select/selection.h \
	%D%/coll/select/variants.c %D%/coll/select/variants.h \
	%D%/comm/caching.c %D%/comm/caching.h \
	%D%/comm/comm.c %D%/comm/comm.h \
	%D%/comm/hints.c %D%/comm/hints.h \
	%D%/comm/part.h \
	%D%/comm/queries.c \
	%D%/comm/session.c %D%/comm/session.h \
	%D%/comm/topology.c %D%/comm/topology.h \
	%D%/construct/bridge.c %D%/construct/bridge.h \
	%D%/construct/create.c %D%/construct/create.h \
	%D%/construct/from_groups.c \
	%D%/construct/intercomm.c %D%/construct/intercomm.h \
	%D%/construct/launch.c %D%/construct/launch.h \
	%D%/construct/sessions.c %D%/construct/sessions.h \
	%D%/construct/split.c \
	%D%/core/callback.c %D%/core/callback.h \
	%D%/core/check.h \
	%D%/core/error.c %D%/core/error.h \
	%D%/core/extensions.h \
	%D%/core/fatal.c %D%/core/fatal.h \
	%D%/core/handle.c %D%/core/handle.h \
	%D%/core/inspector.c %D%/core/inspector.h \
	%D%/core/job.h \
	%D%/core/news.h \
	%D%/core/observers.c %D%/core/observers.h \
	%D%/core/queue.c %D%/core/queue.h \
	%D%/core/rank.c %D%/core/rank.h \
	%D%/core/request.c %D%/core/request.h \
	%D%/core/status.h \
	%D%/core/types.h \
	%D%/core/wait.c %D%/core/wait.h \
	%D%/datatype/assembly.c %D%/datatype/assembly.h \
	%D%/datatype/buffer.c %D%/datatype/buffer.h \
	%D%/datatype/constructors.c \
	%D%/datatype/datatype.c %D%/datatype/datatype.h \
	%D%/datatype/external32.c %D%/datatype/external32.h \
	%D%/datatype/fortran.c \
	%D%/datatype/labels.c %D%/datatype/labels.h \
	%D%/datatype/layout.c %D%/datatype/layout.h \
	%D%/datatype/payload.c %D%/datatype/payload.h \
	%D%/datatype/named.c %D%/datatype/named.h \
	%D%/datatype/queries.c \
	%D%/datatype/reassembly.c %D%/datatype/reassembly.h \
	%D%/datatype/recipe.c %D%/datatype/recipe.h \
	%D%/datatype/signature.c %D%/datatype/signature.h \
	%D%/dynamic/connect.c \
	%D%/dynamic/names.c \
	%D%/dynamic/spawn.c %D%/dynamic/spawn.h \
	%D%/group/algebra.c %D%/group/algebra.h \
	%D%/group/calls.c \
	%D%/group/group.c %D%/group/group.h \
	%D%/init/abi.c \
	%D%/init/environment.c \
	%D%/init/init.c \
	%D%/init/raise.c %D%/init/raise.h \
	%D%/init/threads.c %D%/init/threads.h \
	%D%/init/world.c %D%/init/world.h \
	%D%/io/access.c \
	%D%/io/datarep.c %D%/io/datarep.h \
	%D%/io/file.c %D%/io/file.h \
	%D%/io/positions.c \
	%D%/io/space.c %D%/io/space.h \
	%D%/io/storage.c %D%/io/storage.h \
	%D%/io/transfer.c %D%/io/transfer.h \
	%D%/io/view.c %D%/io/view.h \
	%D%/objects/attribute.c %D%/objects/attribute.h \
	%D%/objects/errhandler.c %D%/objects/errhandler.h \
	%D%/objects/error_codes.c %D%/objects/error_codes.h \
	%D%/objects/info.c %D%/objects/info.h \
	%D%/objects/info_env.c \
	%D%/objects/memory.c %D%/objects/memory.h \
	%D%/op/kernels.c %D%/op/kernels.h \
	%D%/op/op.c %D%/op/op.h \
	%D%/p2p/buffered.c %D%/p2p/buffered.h \
	%D%/p2p/completion.c \
	%D%/p2p/costs.h \
	%D%/p2p/exchange.c %D%/p2p/exchange.h \
	%D%/p2p/generalized.c \
	%D%/p2p/internal.h \
	%D%/p2p/partitioned.c %D%/p2p/partitioned.h \
	%D%/p2p/passage.c %D%/p2p/passage.h \
	%D%/p2p/polling.c %D%/p2p/polling.h \
	%D%/p2p/probe.c \
	%D%/p2p/request_calls.c \
	%D%/p2p/sendrecv.c \
	%D%/p2p/status.c \
	%D%/p2p/transfer.c %D%/p2p/transfer.h \
	%D%/rma/access.c \
	%D%/rma/active.c \
	%D%/rma/courier.c %D%/rma/courier.h \
	%D%/rma/dynamic.c \
	%D%/rma/epoch.c %D%/rma/epoch.h \
	%D%/rma/operation.c %D%/rma/operation.h \
	%D%/rma/passive.c \
	%D%/rma/properties.c \
	%D%/rma/spin.c %D%/rma/spin.h \
	%D%/rma/win.c %D%/rma/win.h \
	%D%/tool/categories.c \
	%D%/tool/controls.c \
	%D%/tool/tool.c %D%/tool/tool.h \
	%D%/topo/cartesian.c \
	%D%/topo/dims.c \
	%D%/topo/dist_graph.c \
	%D%/topo/graph.c \
	%D%/work/pack.c \
	%D%/work/prices.c %D%/work/prices.h \
	%D%/work/reduce_local.c \
	%D%/work/work.c %D%/work/work.h \
	%D%/work/workload.c %D%/work/workload.h
