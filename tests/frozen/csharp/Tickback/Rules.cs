using System;
using System.Runtime.InteropServices;
using AOT;

#if !UNITY_5_3_OR_NEWER
namespace AOT {

/// <summary>Unity has its own. It has IL2CPP make a native entry point for a static method.</summary>
[AttributeUsage(AttributeTargets.Method)]
sealed class MonoPInvokeCallbackAttribute : Attribute {
  public MonoPInvokeCallbackAttribute(Type type) {}
}

}
#endif

namespace Tickback {

/// <summary>The callbacks of tb_game_def and tb_seat. The server and each client have an instance.</summary>
public abstract unsafe class Rules {
  public Context Context { get; internal set; }

  /// <summary>Throw to refuse the level.</summary>
  protected virtual void Load(byte* level, int size) {}
  protected abstract void Step(Step step);
  protected virtual void Begin(Server server) {}
  protected virtual void Join(Server server, ushort client) {}
  protected virtual void TickWorld(Server server) {}
  protected virtual void Resolve(Server server) {}
  protected virtual void Leave(Server server, ushort client, Reason reason) {}
  protected virtual void BeforeFrame(Client client) {}
  protected virtual void AfterFrame(Client client) {}

  internal static GameDef Callbacks() => new GameDef {
    Load = Pointer(load), Step = Pointer(step), Begin = Pointer(begin), Join = Pointer(join),
    TickWorld = Pointer(tickWorld), Resolve = Pointer(resolve), Leave = Pointer(leave),
  };

  /// <summary>A seat in a lab, whose frames go to BeforeFrame and AfterFrame.</summary>
  public static Seat Seat(long ping, long jitter, double loss) => new Seat {
    Ping = ping, Jitter = jitter, Loss = loss, BeforeFrame = Pointer(beforeFrame), AfterFrame = Pointer(afterFrame),
  };

  // Static, so that the collector never takes a delegate that native code still holds.
  static readonly GameDef.LoadCallback load = OnLoad;
  static readonly GameDef.StepCallback step = OnStep;
  static readonly GameDef.BeginCallback begin = OnBegin;
  static readonly GameDef.JoinCallback join = OnJoin;
  static readonly GameDef.TickWorldCallback tickWorld = OnTickWorld;
  static readonly GameDef.ResolveCallback resolve = OnResolve;
  static readonly GameDef.LeaveCallback leave = OnLeave;
  static readonly Seat.BeforeFrameCallback beforeFrame = OnBeforeFrame;
  static readonly Seat.AfterFrameCallback afterFrame = OnAfterFrame;
  static readonly IntPtr loadThrew = Marshal.StringToHGlobalAnsi("the game refused the level");

  static IntPtr Pointer<T>(T callback) => Marshal.GetFunctionPointerForDelegate(callback);

  struct Arguments {
    public ulong Handle;
    public ushort Client;
    public Reason Reason;
    public byte* Level;
    public int Size;
  }

  // The lambdas that it is given capture nothing, so each is made once.
  static bool Run(void* user, Arguments arguments, Action<Rules, Arguments> callback) {
    if (user == null) return true;
    var rules = (Rules)GCHandle.FromIntPtr((IntPtr)user).Target;
    Exception thrown = null;
    rules.Context.EnterCallback();
    try {
      callback(rules, arguments);
    } catch (Exception exception) {
      thrown = exception;
    }
    rules.Context.LeaveCallback(thrown);
    return thrown == null;
  }

  [MonoPInvokeCallback(typeof(GameDef.LoadCallback))]
  static byte* OnLoad(ContextMemory* tb, byte* level, UIntPtr size, void* user) =>
      Run(user, new Arguments { Level = level, Size = (int)size }, (r, a) => r.Load(a.Level, a.Size))
          ? null : (byte*)loadThrew;

  [MonoPInvokeCallback(typeof(GameDef.StepCallback))]
  static void OnStep(ContextMemory* tb, Step handle, void* user) =>
      Run(user, new Arguments { Handle = handle.Id }, (r, a) => r.Step(new Step { Id = a.Handle }));

  [MonoPInvokeCallback(typeof(GameDef.BeginCallback))]
  static void OnBegin(ContextMemory* tb, Server server, void* user) =>
      Run(user, new Arguments { Handle = server.Id }, (r, a) => r.Begin(new Server { Id = a.Handle }));

  [MonoPInvokeCallback(typeof(GameDef.JoinCallback))]
  static void OnJoin(ContextMemory* tb, Server server, ushort client, void* user) =>
      Run(user, new Arguments { Handle = server.Id, Client = client },
          (r, a) => r.Join(new Server { Id = a.Handle }, a.Client));

  [MonoPInvokeCallback(typeof(GameDef.TickWorldCallback))]
  static void OnTickWorld(ContextMemory* tb, Server server, void* user) =>
      Run(user, new Arguments { Handle = server.Id }, (r, a) => r.TickWorld(new Server { Id = a.Handle }));

  [MonoPInvokeCallback(typeof(GameDef.ResolveCallback))]
  static void OnResolve(ContextMemory* tb, Server server, void* user) =>
      Run(user, new Arguments { Handle = server.Id }, (r, a) => r.Resolve(new Server { Id = a.Handle }));

  [MonoPInvokeCallback(typeof(GameDef.LeaveCallback))]
  static void OnLeave(ContextMemory* tb, Server server, ushort client, Reason reason, void* user) =>
      Run(user, new Arguments { Handle = server.Id, Client = client, Reason = reason },
          (r, a) => r.Leave(new Server { Id = a.Handle }, a.Client, a.Reason));

  [MonoPInvokeCallback(typeof(Seat.BeforeFrameCallback))]
  static void OnBeforeFrame(ContextMemory* tb, Client client, long now, void* user) =>
      Run(user, new Arguments { Handle = client.Id }, (r, a) => r.BeforeFrame(new Client { Id = a.Handle }));

  [MonoPInvokeCallback(typeof(Seat.AfterFrameCallback))]
  static void OnAfterFrame(ContextMemory* tb, Client client, long now, void* user) =>
      Run(user, new Arguments { Handle = client.Id }, (r, a) => r.AfterFrame(new Client { Id = a.Handle }));
}

}
