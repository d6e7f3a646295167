using System;
using System.Collections.Generic;

namespace Tickback {
  /// <summary>
  /// A whole match in virtual time, over simulated links. One seed and one sequence of calls give one result. The lab
  /// feeds and updates its server and clients, and calls each client's BeforeFrame and AfterFrame.
  /// </summary>
  public sealed unsafe class Lab : IDisposable {
    static readonly IntPtr BeforeFrame = Callbacks.Pin<tb_seat.BeforeFrameCallback>(OnBeforeFrame);
    static readonly IntPtr AfterFrame = Callbacks.Pin<tb_seat.AfterFrameCallback>(OnAfterFrame);

    readonly End end;
    readonly ulong id;
    readonly List<End> others = new List<End>();
    bool isDisposed;

    /// <summary>To check the step, give a <c>twin</c>: one more instance of the game, made as a client's is.</summary>
    public Lab(Context context, Game game, ServerConfig config = null, ulong seed = 1, Game twin = null) {
      end = new End(context, game);
      id = end.Create((nativeGame, pins) => {
        tb_server_config server = (config ?? new ServerConfig()).For(end, pins);
        var setup = new LabConfig { Seed = seed, CheckSteps = twin != null, TwinUser = twin == null ? default : EndFor(twin).User };
        tb_lab_config native = setup.ToNative(pins);
        ulong made;
        end.Check(Abi.tb_lab_create(end.Native, nativeGame, &server, &native, &made));
        return made;
      });
    }

    public Server Server => end.Server;

    /// <summary>How the screens and the server compare on the shots so far. Call Finish first, so that none is on its way.</summary>
    public ShotTotals Shots {
      get {
        var totals = new ShotTotals { size = (uint)sizeof(ShotTotals) };
        end.Check(Abi.tb_lab_shots(end.Native, id, &totals));
        return totals;
      }
    }

    /// <summary>What the twin has found: each field that is not deterministic, and bytes that are not described.</summary>
    public IReadOnlyList<string> StepFaults {
      get {
        var faults = new List<string>();
        StepFault fault;
        while (end.Check(Abi.tb_lab_step_fault(end.Native, id, (uint)faults.Count, &fault))) faults.Add(fault.Line);
        return faults;
      }
    }

    /// <summary>Adds a client. Its game is another instance of the server's, or of a class that describes the same.</summary>
    public Client Add(Game game, Seat seat = null, ClientConfig config = null) {
      using var pins = new Pins();
      End added = EndFor(game);
      tb_client_config native = (config ?? new ClientConfig()).For(added, pins);
      tb_seat nativeSeat = NativeSeat(seat ?? new Seat(), pins);
      ulong client;
      end.Check(Abi.tb_lab_add(end.Native, id, &native, &nativeSeat, &client));
      return added.Client = new Client(added, client);
    }

    /// <summary>Gives a client another machine and link from now on.</summary>
    public void Reseat(Client client, Seat seat) {
      using var pins = new Pins();
      tb_seat native = NativeSeat(seat, pins);
      end.Check(Abi.tb_lab_reseat(end.Native, id, client.Id, &native));
    }

    public void Run(Duration length) {
      RecallLoans();
      end.Check(Abi.tb_lab_run(end.Native, id, length.Nanoseconds));
    }

    /// <summary>Runs until every client is playing or has given up, for a minute at most. True if all play.</summary>
    public bool RunUntilPlaying() {
      RecallLoans();
      return end.Check(Abi.tb_lab_run_until_playing(end.Native, id));
    }

    /// <summary>Has every client leave, and runs until all have gone.</summary>
    public void Finish() {
      RecallLoans();
      end.Check(Abi.tb_lab_finish(end.Native, id));
    }

    public void Dispose() {
      if (isDisposed || end.Native == null) return;
      end.Check(Abi.tb_lab_destroy(end.Native, id));
      isDisposed = true;
      end.Release();
      foreach (End other in others) other.Release();
    }

    void RecallLoans() {
      end.RecallLoans();
      foreach (End other in others) other.RecallLoans();
    }

    End EndFor(Game game) {
      var made = new End(end.Context, game);
      others.Add(made);
      if (!made.Types.AreThoseOf(end.Types)) throw new ArgumentException("every game in a lab must describe the same types", nameof(game));
      return made;
    }

    static tb_seat NativeSeat(Seat seat, Pins pins) {
      (seat.BeforeFrameCallback, seat.AfterFrameCallback) = (BeforeFrame, AfterFrame);
      return seat.ToNative(pins);
    }

    [MonoPInvokeCallback(typeof(tb_seat.BeforeFrameCallback))]
    static void OnBeforeFrame(void* tb, ulong client, long now, void* user) {
      End end = End.Of(user);
      end.Context.EnterHook();
      try {
        end.Game.BeforeFrame(end.Client);
      } catch (Exception exception) {
        end.Context.Hold(exception);
      } finally {
        end.Context.LeaveHook();
      }
    }

    [MonoPInvokeCallback(typeof(tb_seat.AfterFrameCallback))]
    static void OnAfterFrame(void* tb, ulong client, long now, void* user) {
      End end = End.Of(user);
      end.Context.EnterHook();
      try {
        end.Game.AfterFrame(end.Client);
      } catch (Exception exception) {
        end.Context.Hold(exception);
      } finally {
        end.Context.LeaveHook();
      }
    }
  }
}
