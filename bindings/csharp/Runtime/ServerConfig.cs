using System;
using System.Runtime.InteropServices;

namespace Tickback {
  /// <summary>A client that has proved its key, and asks for a seat.</summary>
  public sealed class Applicant {
    internal unsafe Applicant(tb_applicant* native, string password) {
      (Address, Key, Name) = (native->address, native->key, Utf8.Read((byte*)native->name));
      Credentials = new ReadOnlySpan<byte>(native->credentials, (int)native->credentials_size).ToArray();
      Password = password;
    }

    public Address Address { get; }
    public Key Key { get; }
    /// <summary>As the client gave it. Show it as text, and nothing more.</summary>
    public string Name { get; }
    public byte[] Credentials { get; }
    /// <summary>Its ClientConfig.Password, or an empty string.</summary>
    public string Password { get; }
  }

  public sealed unsafe partial class ServerConfig {
    static readonly IntPtr AdmitPointer = Callbacks.Pin<tb_server_config.AdmitCallback>(OnAdmit);
    static readonly IntPtr RunTasksPointer = Callbacks.Pin<tb_server_config.RunTasksCallback>(OnRunTasks);

    /// <summary>Returns null to admit a client, or what to tell it. Default: everyone is admitted.</summary>
    public Func<Applicant, string> Admit;
    /// <summary>
    /// Your job system, for when Tasks is over 1. It must call the action with each number from 0 to the count less 1,
    /// on any threads, and return when they all have.
    /// </summary>
    public Action<int, Action<int>> RunTasks;

    Action<int> runTask;
    TaskCallback nativeTask;
    void* job;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void TaskCallback(int number, void* job);

    internal tb_server_config For(End end, Pins pins) {
      ServerConfig own = end.ServerConfig = (ServerConfig)MemberwiseClone();
      own.User = end.User;
      own.AdmitCallback = Admit == null ? default : AdmitPointer;
      own.RunTasksCallback = RunTasks == null ? default : RunTasksPointer;
      own.runTask = number => own.nativeTask(number, own.job);
      return own.ToNative(pins);
    }

    [MonoPInvokeCallback(typeof(tb_server_config.AdmitCallback))]
    static void* OnAdmit(void* tb, void* applicant, void* user) {
      End end = End.Of(user);
      end.Context.EnterHook();
      try {
        void* password;
        end.Check(Abi.tb_context_applicant_password(end.Native, &password));
        var who = new Applicant((tb_applicant*)applicant, Utf8.Read((byte*)password));
        return end.Context.Refusal(end.ServerConfig.Admit(who));
      } catch (Exception exception) {
        end.Context.Hold(exception);
        return end.Context.Refusal("the server could not admit you");
      } finally {
        end.Context.LeaveHook();
      }
    }

    [MonoPInvokeCallback(typeof(tb_server_config.RunTasksCallback))]
    static void OnRunTasks(int count, void* task, void* job, void* user) {
      End end = End.Of(user);
      end.Context.EnterHook();
      try {
        ServerConfig own = end.ServerConfig;
        own.nativeTask ??= Marshal.GetDelegateForFunctionPointer<TaskCallback>((IntPtr)task);
        own.job = job;
        own.RunTasks(count, own.runTask);
      } catch (Exception exception) {
        end.Context.Hold(exception);
      } finally {
        end.Context.LeaveHook();
      }
    }
  }
}
