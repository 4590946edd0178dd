# gdb commands for a job of Orrery. smpirun -gdb loads them.

# Those that pause a rank's threads, and that watch its alarm.
handle SIG62 SIG63 nostop noprint pass
set breakpoint pending on
break orrery_debug_failure
set breakpoint pending auto
set $orrery_away = 0

define ranks
  rank-back
  set $orrery_language = $_gdb_setting_str("language")
  set language c
  if $argc == 2
    call (void) orrery_debug_list($arg0, $arg1)
  else
    call (void) orrery_debug_list(0, 64)
  end
  eval "set language %s", $orrery_language
end
document ranks
ranks [FIRST COUNT]: list the ranks, with their hosts, clocks and MPI calls.
end

define rank-back
  if $orrery_away
    set $orrery_language = $_gdb_setting_str("language")
    set language c
    select-frame 0
    set var $pc = $orrery_pc
    set var $rsp = $orrery_sp
    set var $rbp = $orrery_fp
    call (void) orrery_debug_leave()
    set $orrery_away = 0
    eval "set language %s", $orrery_language
  end
end
document rank-back
Undo "rank". Any command that lets the job go on does so by itself.
end

define rank
  rank-back
  set $orrery_language = $_gdb_setting_str("language")
  set language c
  select-frame 0
  set $orrery_runs = (int) orrery_debug_running() == $arg0
  set $orrery_saved = (long *) orrery_debug_enter($arg0)
  if $orrery_saved
    set $orrery_pc = $pc
    set $orrery_sp = $rsp
    set $orrery_fp = $rbp
    set var $pc = $orrery_saved[2]
    set var $rsp = $orrery_saved[0]
    set var $rbp = $orrery_saved[1]
    set $orrery_away = 1
  end
  set $orrery_runs = $orrery_runs || $orrery_away
  eval "set language %s", $orrery_language
  if $orrery_runs
    backtrace
  end
end
document rank
rank N: show that rank's stack. "frame", "print" and the like then see its variables.
end

define hook-continue
  rank-back
end

define hook-step
  rank-back
end

define hook-next
  rank-back
end

define hook-stepi
  rank-back
end

define hook-nexti
  rank-back
end

define hook-finish
  rank-back
end

define hook-until
  rank-back
end

define hook-advance
  rank-back
end

define hook-detach
  rank-back
end

define hook-run
  set $orrery_away = 0
end

echo Orrery: "ranks" lists the ranks, and "rank N" shows one's stack.\n
