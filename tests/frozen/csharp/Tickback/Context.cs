using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickback {

/// <summary>C's bool. C#'s own is not blittable.</summary>
public struct Bool {
  byte value;

  public static implicit operator bool(Bool from) => from.value != 0;
  public static implicit operator Bool(bool from) => new Bool { value = from ? (byte)1 : (byte)0 };
}

public sealed class TickbackException : Exception {
  public TickbackException(Status status, string message) : base(message) { Status = status; }

  public Status Status { get; }
}

/// <summary>
/// Holds all that you create. Each function of tickback.h is a method, which returns false for TB_NONE and
/// throws for an error. What a callback throws comes out of the call that ran it.
/// </summary>
public sealed unsafe partial class Context : IDisposable {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
  const string Library = "__Internal";
#else
  const string Library = "tickback_c";
#endif
  const CallingConvention Cdecl = CallingConvention.Cdecl;

  ContextMemory* memory = (ContextMemory*)Marshal.AllocHGlobal(sizeof(ContextMemory));
  readonly List<GCHandle> users = new List<GCHandle>();
  ExceptionDispatchInfo thrown;
  int callbackDepth, thrownAtDepth;

  public Context() { Check(ContextOpen(memory, null)); }

  public void Dispose() {
    if (memory == null) return;
    Check(ContextClose(memory));
    Marshal.FreeHGlobal((IntPtr)memory);
    memory = null;
    foreach (GCHandle user in users) user.Free();
  }

  /// <summary>What to give as the User of a config. It keeps the rules alive until Dispose.</summary>
  public void* UserFor(Rules rules) {
    rules.Context = this;
    users.Add(GCHandle.Alloc(rules));
    return (void*)GCHandle.ToIntPtr(users[users.Count - 1]);
  }

  /// <summary>Reads one of the ABI's strings, which ends at a zero or at its capacity.</summary>
  public static string Text(byte* text, int capacity = int.MaxValue) {
    int length = 0;
    while (length < capacity && text[length] != 0) ++length;
    return Encoding.UTF8.GetString(text, length);
  }

  internal void EnterCallback() { ++callbackDepth; }

  // An exception must not unwind native frames, so it waits here for the call that ran the callback.
  internal void LeaveCallback(Exception exception) {
    --callbackDepth;
    if (exception == null || thrown != null) return;
    thrown = ExceptionDispatchInfo.Capture(exception);
    thrownAtDepth = callbackDepth;
  }

  bool Check(Status status) {
    if (thrown != null && callbackDepth <= thrownAtDepth) {
      ExceptionDispatchInfo waiting = thrown;
      thrown = null;
      waiting.Throw();
    }
    if (status < 0) throw new TickbackException(status, Text(ErrorMessage(memory)));
    return status == Status.Ok;
  }
}

}
